// Explains the wrong results of a built-in by the mistake that would produce them.
#pragma once

#include "harness/judge/example.hpp"

namespace clgauge {

using WrongCalls = std::span<const CallEvidence>;

// Each gives an unknown cause if its explanation does not fit.

// Never written, only the sign of zero, or flushed subnormals: true of every wrong result.
Diagnosis diagnose_by_symptom(const CallRule& rule, const Failures& failures, WrongCalls wrong);
// Another function, other arguments, the other sign, or (if asked) float precision in a double.
Diagnosis diagnose_misreading(const CallRule& rule, const Capabilities& device, WrongCalls wrong,
                              bool try_float_precision);
// Only with subnormals, or only in the second result.
Diagnosis diagnose_circumstance(const CallRule& rule, const Failures& failures, WrongCalls wrong);
Diagnosis diagnose_input_range(const Overload& overload, const Failures& failures);
// Only where an argument is a NaN, or only where one is infinite.
Diagnosis diagnose_special_argument(const Overload& overload, WrongCalls wrong);

std::optional<std::size_t> only_wrong_lane(const Failures& failures, std::size_t width);

}  // namespace clgauge
