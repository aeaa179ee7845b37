// Fits a probe's sizes and arguments to its kernel's signature.
#pragma once

#include "harness/translate/probe.hpp"
#include "reference/evaluator/program.hpp"
#include "reference/launch.hpp"

namespace clgauge {

// These throw UsageError.

// The one that the probe names, or else the only one.
evaluator::KernelSignature chosen_kernel(const KernelProbe& probe, const Translation& translation);
Launch bind_launch(const KernelProbe& probe, const evaluator::KernelSignature& signature,
                   std::uint64_t seed);

// For the driver. A compiler may define the macros for doubles though its device does not list
// them.
std::string source_for_driver(const std::string& source, bool has_doubles);

// Whether some values come from `sweep`, which holds what finite math rules out.
bool sweeps_values(const KernelProbe& probe);

}  // namespace clgauge
