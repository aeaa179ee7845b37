// From a whole kernel's outputs to its status.
#pragma once

#include "harness/kernel/model.hpp"
#include "harness/kernel/readback.hpp"
#include "harness/record/results.hpp"

namespace clgauge {

struct KernelVerdict {
  CaseResult result;                     // without its id and options
  std::vector<evaluator::Output> wrong;  // a few of those behind a finding, the worst first
};

// How many outputs a result lists, if asked to.
inline constexpr std::size_t kListedOutputs = 256;

struct VerdictDetail {
  bool diagnoses = true;
  bool lists_outputs = false;
};

// Where no bound applies, a result this far outside its range is plainly wrong.
Real plainly_wrong_beyond(Real truth);

KernelVerdict judge_kernel(const KernelModel& model, const Readback& readback,
                           const VerdictDetail& detail);

}  // namespace clgauge
