// From a whole kernel's outputs to its status.
#pragma once

#include "harness/cases/kernel/model.hpp"
#include "harness/cases/kernel/readback.hpp"
#include "harness/model/results.hpp"

namespace clgauge {

struct KernelVerdict {
  CaseResult result;  // without its id and options
  // A few of those behind a finding, the worst first. Where no bound applies, their ranges reach up
  // to what is plainly wrong.
  std::vector<evaluator::Output> wrong;
};

// How many outputs a result lists, if asked to.
inline constexpr std::size_t kListedOutputs = 256;

struct VerdictDetail {
  bool diagnoses = true;
  bool lists_outputs = false;
};

// By this one model; see judge_kernel.
KernelVerdict judge_outputs(const KernelModel& model, const Readback& readback,
                            const VerdictDetail& detail);

}  // namespace clgauge
