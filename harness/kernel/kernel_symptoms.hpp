// What kind of wrong a whole kernel's outputs are, in which elements, and by how much.
#pragma once

#include <span>

#include "harness/kernel/model.hpp"
#include "harness/kernel/readback.hpp"
#include "harness/record/symptoms.hpp"

namespace clgauge {

std::vector<PlacedSymptom> kernel_symptoms(const KernelModel& model, const Readback& readback,
                                           std::span<const evaluator::Output* const> wrong);

}  // namespace clgauge
