// Turns what a sweep saw of one case into its status, evidence and diagnosis.
#pragma once

#include <functional>

#include "harness/judge/chunk_judge.hpp"
#include "harness/plan/jobs.hpp"
#include "harness/record/results.hpp"

namespace clgauge {

// Runs the case's kernel on a short list of inputs. The output lasts until the next call.
using Relaunch = std::function<const Output&(const std::vector<Operands>&)>;

CaseResult conclude(const Task& task, const Rules& rules, const Inputs& inputs, const Tally& tally,
                    const Relaunch& relaunch);

}  // namespace clgauge
