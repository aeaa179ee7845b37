// A swept case's result, for which its kernel runs a few more inputs.
#pragma once

#include "harness/inputs/inputs.hpp"
#include "harness/judge/tally.hpp"
#include "harness/model/result_columns.hpp"
#include "harness/model/results.hpp"
#include "reference/call_rule.hpp"

namespace clgauge {

// Runs the case's kernel on a short list of inputs. The results last until the next call.
using Relaunch = std::function<const ResultColumns&(const std::vector<Operands>&)>;

CaseResult sweep_result(const CallRule& rule, const Capabilities& device, const Inputs& inputs,
                        const Tally& tally, const Relaunch& relaunch);

}  // namespace clgauge
