// What a sweep has seen of one case. Tallies merge in any order to the same result.
#pragma once

#include <array>
#include <vector>

#include "reference/verdict.hpp"

namespace clgauge {

// One result of one input.
struct Witness {
  std::uint64_t index = 0;
  std::size_t result = 0;  // 1 for the second result
  Bits got = 0;
  UlpError error = kUnmeasured;
  bool unwritten = false;

  // Larger errors first, then earlier inputs.
  [[nodiscard]] bool is_worse_than(const Witness& other) const;
  [[nodiscard]] bool exists() const { return error >= 0; }
  bool operator==(const Witness&) const = default;
};

// What kind of failure it is, as far as one look at the values tells.
enum class Symptom : std::uint8_t { Unwritten, ZeroSign, Nan, Subnormal, Value };
inline constexpr std::size_t kSymptomCount = 5;

// Of a result that was written. `subnormal` says whether an argument or the truth is.
Symptom symptom_of(const Format& format, double got, Real truth, bool subnormal);

// Facts that hold for all failures, and a fair sample of them.
class Failures {
 public:
  struct OfSymptom {
    std::uint64_t count = 0;
    Witness first;
  };

  void add(const Witness& witness, Symptom symptom, const Call& call);
  void merge(const Failures& other);

  [[nodiscard]] const std::array<OfSymptom, kSymptomCount>& symptoms() const { return symptoms_; }
  [[nodiscard]] std::vector<Witness> sample() const;
  // The sample and the first of each symptom, so that even a rare one can refute a diagnosis.
  [[nodiscard]] std::vector<Witness> witnesses() const;
  // The lanes of a vector of `width` in which something failed.
  [[nodiscard]] std::vector<std::size_t> lanes(std::size_t width) const;
  // Of each argument, NaNs aside.
  [[nodiscard]] Interval values(std::size_t position) const { return values_[position].interval(); }
  [[nodiscard]] Interval magnitudes(std::size_t position) const {
    return magnitudes_[position].interval();
  }
  [[nodiscard]] bool some_argument_is_nan() const { return some_argument_is_nan_; }

 private:
  struct Extent {
    double low = kInfinity;
    double high = -kInfinity;
    void include(double from, double to);
    [[nodiscard]] Interval interval() const { return {low, high}; }
  };

  void add_to_sample(const Witness& witness);

  std::array<OfSymptom, kSymptomCount> symptoms_{};
  std::vector<Witness> sample_;  // a heap of those whose indices hash lowest
  std::uint64_t lane_group_positions_ = 0;
  std::array<Extent, kMaxArity> values_{};
  std::array<Extent, kMaxArity> magnitudes_{};
  bool some_argument_is_nan_ = false;
};

// The worst cases so far.
struct Records {
  Witness largest_error;  // among finite errors
  Witness worst_failure;

  [[nodiscard]] bool is_largest(const Witness& witness) const {
    return witness.is_worse_than(largest_error) && std::isfinite(witness.error);
  }
  void consider_error(const Witness& witness) {
    if (is_largest(witness)) largest_error = witness;
  }
  void keep_worse(const Records& other);
  void keep_milder(const Records& other);
};

struct Tally {
  std::uint64_t checked = 0;
  std::uint64_t failed = 0;
  std::uint64_t beyond_bound = 0;  // past a bound that does not bind
  std::uint64_t audited = 0;
  Records records{};
  Failures failures{};

  void merge(const Tally& other);
};

}  // namespace clgauge
