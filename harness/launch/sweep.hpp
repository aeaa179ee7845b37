// Runs all the cases of one function and type over their inputs: fill, launch, judge, merge.
#pragma once

#include <span>

#include "harness/build/programs.hpp"

namespace clgauge {

// Builds what the sweep of this task will need beside its probes. Another thread may build those
// meanwhile.
void prepare_sweep(Session& session, const Task& task, const InputSettings& settings);

// Reports each case's result to the parent process.
void sweep(Session& session, std::span<const Probe> probes, const InputSettings& settings,
           std::size_t cores);

}  // namespace clgauge
