// Explains a whole kernel's wrong outputs by the misreading that would produce them.
#pragma once

#include <span>

#include "harness/kernel/model.hpp"
#include "harness/kernel/readback.hpp"

namespace clgauge {

// How far a result is from the nearest permitted one; infinite if only one of them is a NaN.
Real distance_from(const evaluator::Output& output, Bits got);

// Such as "results match k / N done in integers (dct.cl:12)".
std::optional<std::string> diagnose_kernel(const KernelModel& model, const Buffers& buffers,
                                           std::span<const evaluator::Output* const> wrong);

}  // namespace clgauge
