// Writes one result down for people and for results.json.
#pragma once

#include "harness/judge/diagnosis.hpp"
#include "harness/record/results.hpp"

namespace clgauge {

std::string value_text(const Format& format, double value);
std::vector<std::string> input_texts(const Function& function, const Format& type,
                                     const Operands& operands);
// As results record it; nothing if it was not measured or is infinite.
std::optional<double> finite_error(UlpError error);

// `vector` holds the inputs of all the lanes that were computed together with this one.
Example describe(const Function& function, const Observation& seen,
                 std::span<const Operands> vector);

}  // namespace clgauge
