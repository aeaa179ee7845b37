// Launches a whole kernel on a device.
#pragma once

#include "harness/kernel/model.hpp"
#include "harness/kernel/readback.hpp"
#include "harness/launch/session.hpp"

namespace clgauge {

// What the device lacks for this launch, if anything.
std::optional<std::string> exceeded_limit(const Session& session, const cl::Kernel& kernel,
                                          const evaluator::Launch& launch,
                                          std::span<const evaluator::Object> variables);

Buffers launch_once(const Session& session, cl::Kernel& kernel, const evaluator::Launch& launch,
                    std::byte poison);

// A second time if an output may be unwritten.
Readback launch_kernel(const Session& session, cl::Kernel& kernel, const KernelModel& model);

}  // namespace clgauge
