// Fits a probe's sizes and arguments to its kernel's signature.
#pragma once

#include "harness/kernel/probe.hpp"
#include "reference/evaluator/launch.hpp"
#include "reference/evaluator/program.hpp"

namespace clgauge {

// These throw UsageError.

// The one that the probe names, or else the only one.
evaluator::KernelSignature chosen_kernel(const KernelProbe& probe, const Translation& translation);
evaluator::Launch bind_launch(const KernelProbe& probe, const evaluator::KernelSignature& signature,
                              std::uint64_t seed);

// Whether some values come from `sweep`, which holds what finite math rules out.
bool sweeps_values(const KernelProbe& probe);

}  // namespace clgauge
