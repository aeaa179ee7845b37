// Adds to a sample the work-items whose results look odd, among all that a device returned.
#pragma once

#include "harness/cases/kernel/model.hpp"
#include "harness/cases/kernel/readback.hpp"

namespace clgauge {

// Nothing if none does. Throws evaluator::Stop.
std::optional<KernelModel> with_odd_outputs(const KernelModel& model, const Readback& readback);

}  // namespace clgauge
