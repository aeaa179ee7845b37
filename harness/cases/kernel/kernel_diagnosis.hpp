// Explains a whole kernel's wrong outputs by the misreading that would produce them.
#pragma once

#include <span>

#include "harness/cases/kernel/model.hpp"
#include "harness/cases/kernel/readback.hpp"
#include "harness/model/diagnosis.hpp"

namespace clgauge {

// How far a result is from the nearest permitted one; infinite if only one of them is a NaN.
Real distance_from(const evaluator::Output& output, Bits got);

// Such as "results match k / N done in integers (dct.cl:12)".
Diagnosis diagnose_kernel(const KernelModel& model, const Buffers& buffers,
                          std::span<const evaluator::Output* const> wrong);

}  // namespace clgauge
