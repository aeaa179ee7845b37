// Where a case's failures lie, and how large they are. Maps merge in any order to the same result.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "harness/model/symptoms.hpp"
#include "reference/verdict.hpp"

namespace clgauge {

// What kind of failure it is, as far as one look at the values tells.
enum class Symptom : std::uint8_t { Unwritten, ZeroSign, Nan, Subnormal, Value };
inline constexpr std::size_t kSymptomCount = 5;

std::string_view name_of(Symptom symptom);

// Of a result that was written. `subnormal` says whether an argument or the truth is.
Symptom symptom_of(const Format& format, double got, Real truth, bool subnormal);

inline Symptom symptom_of(const Rule& rule, const Call& call, double got, Real truth) {
  return symptom_of(rule.result_format(), got, truth, involves_subnormal(rule, call, truth));
}

// Whether such a failure is larger or smaller, rather than just there.
inline bool has_size(Symptom symptom) { return symptom >= Symptom::Subnormal; }

// As a fraction of the truth, or of the least normal number. Unlike an error in ulps it has no
// steps, so an approximation of the truth nearly always gives the same `size_of`.
Real relative_error(const Format& format, Real got, Real truth);
// The exponent of the nearest power of two.
int size_of(const Format& format, Real relative_error);
// Nothing if the symptom has no size.
std::optional<int> size_of(Symptom symptom, const Format& format, Real got, Real truth);

class SymptomMap {
 public:
  // `count` failures, whose arguments lie in the same zones as these.
  void add(std::size_t result, Symptom symptom, std::span<const double> arguments,
           std::optional<int> size, std::uint64_t count = 1);
  // Of one result that was written.
  void add(std::size_t result, const Format& format, std::span<const double> arguments, Real got,
           Real truth, bool subnormal);
  void merge(const SymptomMap& other);

  // How many failures with this symptom it holds.
  [[nodiscard]] std::uint64_t count(Symptom symptom) const;
  // Each kind's name starts with `prefix`.
  [[nodiscard]] std::vector<PlacedSymptom> list(std::string_view prefix = "") const;
  bool operator==(const SymptomMap&) const = default;

 private:
  struct Key {
    std::uint8_t result;
    Symptom symptom;
    std::uint8_t argument;  // kMaxArity, for a call that has none
    int zone;
    auto operator<=>(const Key&) const = default;
  };

  struct Cell {
    std::uint64_t count = 0;
    std::optional<int> size;

    void include(const Cell& other) {
      count += other.count;
      size = std::max(size, other.size);
    }
    bool operator==(const Cell&) const = default;
  };

  std::map<Key, Cell> cells_;
};

}  // namespace clgauge
