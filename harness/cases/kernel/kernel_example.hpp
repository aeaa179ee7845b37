// Writes one output of a whole kernel down for people and for results.json.
#pragma once

#include "harness/cases/kernel/model.hpp"
#include "harness/cases/kernel/readback.hpp"
#include "harness/model/results.hpp"

namespace clgauge {

// A hex float, or a decimal integer.
std::string number_text(evaluator::Scalar type, Real number);

// From the real value; nothing for an integer, or where that is not finite.
std::optional<double> error_in_ulps(const evaluator::Output& output, Bits got);

Example describe_output(const KernelModel& model, const Readback& readback,
                        const evaluator::Output& output);

}  // namespace clgauge
