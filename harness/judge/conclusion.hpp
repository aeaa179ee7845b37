// Turns what a sweep saw of one case into its status, evidence and diagnosis.
#pragma once

#include <functional>

#include "harness/judge/chunk_judge.hpp"
#include "harness/plan/jobs.hpp"
#include "harness/record/results.hpp"

namespace clgauge {

inline constexpr std::string_view kStoresRule =
    "a kernel that completes has stored its results (OpenCL API 3.2.2)";

// A pass with the tally's counts, or a skip if it has checked nothing.
CaseResult result_of(const Task& task, const Tally& tally);
std::vector<FailureKind> failure_kinds(const Failures& failures,
                                       const std::function<Example(const Witness&)>& describe);

// Runs the case's kernel on a short list of inputs. The output lasts until the next call.
using Relaunch = std::function<const Output&(const std::vector<Operands>&)>;

CaseResult conclude(const Task& task, const Rules& rules, const Inputs& inputs, const Tally& tally,
                    const Relaunch& relaunch);

}  // namespace clgauge
