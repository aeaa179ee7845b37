// Applies a rule to one result.
#pragma once

#include <string>

#include "reference/dispute.hpp"
#include "reference/rule.hpp"

namespace clgauge {

enum class Outcome : std::uint8_t {
  Permitted,
  Unbounded,  // beyond the stated bound, where the derived form that is also allowed has none
  Broken,
  Unchecked,  // the rule does not cover these arguments
  Disputed,   // forbidden by one reading of the specification, and permitted by another
};

// An error in ulps: infinite where only one of result and truth is a NaN.
using UlpError = double;
// For results that are right for another reason than being close, such as a permitted flush.
inline constexpr UlpError kUnmeasured = -1;
inline constexpr UlpError kLargestError = 0x1p1000;

struct Verdict {
  Outcome outcome;
  UlpError error = kUnmeasured;
  std::optional<Dispute> dispute{};  // set if that is the outcome
};

inline Verdict disputed(Dispute dispute) { return {Outcome::Disputed, kUnmeasured, dispute}; }

UlpError ulp_error(const Format& format, Real got, Real truth);

// The numbers within `tolerance` of the truth. It reaches infinity when that is among them.
Interval within_tolerance(const Format& format, Real truth, Real tolerance);

// Whether the rule says anything about these arguments.
bool is_covered(const Rule& rule, const Call& call, Real truth);

// Whether the arguments and the rounded result are all finite, as finite math assumes.
bool is_finite(const Rule& rule, const Call& call, Real truth);

bool is_subnormal_once_rounded(const Format& format, Real truth);
// Whether an argument, or the result once rounded, is subnormal.
bool involves_subnormal(const Rule& rule, const Call& call, Real truth);
// Whether the truth is below the normal numbers, and the result no larger than the smallest.
bool are_both_tiny(const Format& format, Real got, Real truth);

Verdict judge(const Rule& rule, const Call& call, double got, Real truth);

inline Verdict judge(const Rule& rule, const Call& call, double got) {
  return judge(rule, call, got, rule.function->truth(call));
}

// The results permitted for these very arguments, flushing and other excuses aside. Both ends are
// NaN if the result must be. Outside the function's domain it is kEverything.
Interval permitted_results(const Rule& rule, const Call& call, Real truth);

// The part of the specification that decides this call, in words.
std::string citation(const Rule& rule, const Call& call, Real truth);

// Errors are recorded to 2^-20 ulp (24 bits from 8 ulp up), so that the billions of inputs whose
// errors differ by less are ties and need no MPFR call to rank.
UlpError recorded_error(UlpError error);
// Errors below this record as `recorded` or less.
UlpError next_error_step(UlpError recorded);

}  // namespace clgauge
