// What kind of wrong a whole kernel's outputs are, in which elements, and by how much.
#pragma once

#include <span>

#include "harness/cases/kernel/model.hpp"
#include "harness/cases/kernel/readback.hpp"
#include "harness/model/symptoms.hpp"

namespace clgauge {

std::vector<PlacedSymptom> kernel_symptoms(const KernelModel& model, const Readback& readback,
                                           std::span<const evaluator::Output* const> wrong);

}  // namespace clgauge
