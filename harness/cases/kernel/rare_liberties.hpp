// Roundings that the specification permits, but that would widen every range for the sake of
// compilers that are rarely met. They are tried only before a driver is accused.
#pragma once

#include "harness/cases/kernel/model.hpp"

namespace clgauge {

inline constexpr std::string_view kRareLiberties =
    "legal only if the compiler contracts whole expressions, or divides constants at run time";

// Evaluated with those liberties; nothing if they make no difference. Throws evaluator::Stop.
std::optional<KernelModel> with_rare_liberties(const KernelModel& model);

}  // namespace clgauge
