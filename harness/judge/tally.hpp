// What a sweep has seen of one case. Tallies merge in any order to the same result.
#pragma once

#include <array>
#include <span>
#include <stdexcept>
#include <vector>

#include "harness/judge/symptom_map.hpp"
#include "reference/screen/screen.hpp"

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

// The first million inputs of any sweep are a fair sample of it. Later tiles only fill what room
// their failures leave, each with its first failure, and with none if it fails throughout.
inline constexpr std::uint64_t kFullySampledInputs = std::uint64_t{1} << 20U;

// A failure with one of these symptoms, and arguments within these extents, need only be counted.
struct FamiliarFailures {
  std::uint32_t symptoms = 0;  // a bit for each
  Extents extents{};
};

// Facts that hold for all failures, and a fair sample of them.
class Failures {
 public:
  struct OfSymptom {
    std::uint64_t count = 0;
    Witness first;
    bool operator==(const OfSymptom&) const = default;
  };

  void add(const Witness& witness, Symptom symptom, const Call& call);
  // For many at once. `positions` has a bit for each place in a lane group.
  void add_count(Symptom symptom, std::uint64_t count, const Witness& first);
  void add_familiar(Symptom symptom, std::uint64_t count);
  void add_places(std::uint64_t positions, const Extents& extents);
  void add_to_sample(const Witness& witness);
  void merge(const Failures& other);

  [[nodiscard]] const std::array<OfSymptom, kSymptomCount>& symptoms() const { return symptoms_; }
  // Among the inputs from `first_index` on.
  [[nodiscard]] FamiliarFailures familiar(std::uint64_t first_index) const;
  // In the count of each symptom, and in its first failure unless that was only counted here.
  [[nodiscard]] bool agrees_with(const Failures& other) const;
  [[nodiscard]] std::vector<Witness> sample() const;
  // The sample and the first of each symptom, so that even a rare one can refute a diagnosis.
  [[nodiscard]] std::vector<Witness> witnesses() const;
  // The lanes of a vector of `width` in which something failed.
  [[nodiscard]] std::vector<std::size_t> lanes(std::size_t width) const;
  // Of each argument, NaNs aside.
  [[nodiscard]] Interval values(std::size_t position) const {
    return {extents_[position].lowest, extents_[position].highest};
  }
  [[nodiscard]] Interval magnitudes(std::size_t position) const {
    return {extents_[position].least_magnitude, extents_[position].greatest_magnitude};
  }
  [[nodiscard]] bool some_argument_is_nan() const {
    return std::ranges::any_of(extents_, &Extent::has_nan);
  }

 private:
  std::array<OfSymptom, kSymptomCount> symptoms_{};
  std::vector<Witness> sample_;  // a heap of those whose indices hash lowest
  std::uint64_t lane_group_positions_ = 0;
  Extents extents_{};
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
  // Whether it might be a new worst case, if its error is an upper bound.
  [[nodiscard]] bool are_displaced_by(const Witness& witness, bool fails) const {
    return is_largest(witness) || (fails && witness.is_worse_than(worst_failure));
  }
  // What cannot displace them, among the inputs from `first_index` on.
  [[nodiscard]] QuietErrors quiet_errors(const Rule& rule, std::uint64_t first_index) const;
  void keep_worse(const Records& other);
  void keep_milder(const Records& other);
};

// The results that one disputed reading forbids.
struct DisputeTally {
  std::uint64_t count = 0;
  Witness first;

  void merge(const DisputeTally& other);
  bool operator==(const DisputeTally&) const = default;
};

struct Tally {
  std::uint64_t checked = 0;
  std::uint64_t failed = 0;
  std::uint64_t beyond_bound = 0;  // past a bound that does not bind
  std::uint64_t audited = 0;
  Records records{};
  Failures failures{};
  SymptomMap map{};
  std::array<DisputeTally, kDisputes.size()> disputes{};

  void add_disputed(Dispute dispute, const Witness& witness) {
    disputes[static_cast<std::size_t>(dispute)].merge({1, witness});
  }
  void merge(const Tally& other);
};

std::vector<Records> records_of(std::span<const Tally> tallies);

// The screen disagreed with MPFR. That is clgauge's fault, and no verdict of the sweep can stand.
class AuditError : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

}  // namespace clgauge
