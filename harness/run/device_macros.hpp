// Asks a device's own compiler for the macros that a kernel depends on.
#pragma once

#include "harness/run/scheduler.hpp"
#include "harness/translate/predefined.hpp"

namespace clgauge {

// One build and launch, in a worker. Nothing if the driver fails at either.
std::optional<MacroStates> ask_for_macros(const DeviceInfo& device, const std::string& options,
                                          const MacroQuestions& questions, const Limits& limits);

}  // namespace clgauge
