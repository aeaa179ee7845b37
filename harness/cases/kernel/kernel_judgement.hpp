// Lets a finding against a driver stand only once every other explanation has been ruled out.
#pragma once

#include "harness/cases/kernel/kernel_verdict.hpp"

namespace clgauge {

// Throws evaluator::Stop if it is the kernel that turns out to be at fault.
KernelVerdict judge_kernel(const KernelModel& model, const Readback& readback,
                           const VerdictDetail& detail);

}  // namespace clgauge
