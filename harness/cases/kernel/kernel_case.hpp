// Runs one whole-kernel case in a worker: evaluate, build, launch, judge.
#pragma once

#include "harness/launch/session.hpp"

namespace clgauge {

void run_kernels(Session& session, const RunJob& request);

// Without its id and options.
CaseResult kernel_case_result(Session& session, const Task& task, std::uint64_t seed);

}  // namespace clgauge
