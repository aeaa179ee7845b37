// Explains wrong results by the mistake that would produce them.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "harness/judge/tally.hpp"

namespace clgauge {

struct Observation {
  const Rule* rule;
  Witness witness;
  Operands operands;
  Call call;
  double got;
  Real truth;

  [[nodiscard]] Verdict verdict() const { return judge(*rule, call, got, truth); }
};

Observation observe(const Rule& rule, const Witness& witness, const Operands& operands);

inline constexpr const char* kNeverWritten = "results were never written";
inline constexpr const char* kOnlyZeroSign = "only the sign of zero is wrong";
inline constexpr const char* kOnlySubnormals = "fails only with subnormal arguments or results";

std::string only_in_solitary_groups(const std::string& diagnosis);

// Each returns words for the report, or nothing if its explanation does not fit.

// Never written, only the sign of zero, or flushed subnormals: true of every wrong result.
std::optional<std::string> diagnose_by_symptom(std::span<const Observation> wrong);
// Only with subnormals, or only in the second result.
std::optional<std::string> diagnose_circumstance(std::span<const Observation> wrong);
// Another function, other arguments, the other sign, or (if asked) float precision in a double.
std::optional<std::string> diagnose_misreading(std::span<const Observation> wrong,
                                               bool try_float_precision);
std::optional<std::string> diagnose_single_lane(const Failures& failures, std::size_t width);
std::optional<std::string> diagnose_input_range(const Failures& failures, const Function& function,
                                                const Format& type);

}  // namespace clgauge
