// Runs one Launch on a device, with its outputs poisoned.
#pragma once

#include <functional>

#include "harness/device/device.hpp"
#include "harness/model/readback.hpp"

namespace clgauge {

// What the device lacks for this launch, if anything. `variables` are the bytes that the program
// declares, by Space.
std::optional<std::string> exceeded_limit(const DeviceLimits& limits, const Kernel& kernel,
                                          const Launch& launch,
                                          std::array<std::size_t, 4> variables = {});

// Runs it again with the second poison if `may_be_unwritten` says so of the first results.
Readback launch_poisoned(Device& device, const Kernel& kernel, const Launch& launch,
                         const std::function<bool(const Readback&)>& may_be_unwritten);

}  // namespace clgauge
