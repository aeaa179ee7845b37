// Asks a device's own compiler for the macros that a kernel depends on.
#pragma once

#include "harness/isolate/scheduler.hpp"
#include "harness/translate/predefined.hpp"

namespace clgauge {

// One build and launch, in a worker. Nothing if the driver fails at either.
std::optional<MacroStates> ask_for_macros(const DeviceInfo& device, const std::string& options,
                                          const MacroQuestions& questions, const Limits& limits);

// In KernelProbe::device_macros.
std::string macros_key(const DeviceInfo& device, const std::string& options);
// Empty if the probe has none for this device and these options.
MacroStates recorded_macros(const KernelProbe& probe, const DeviceInfo& device,
                            const std::string& options);

}  // namespace clgauge
