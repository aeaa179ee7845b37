// Writes one result down for people and for results.json.
#pragma once

#include "harness/judge/diagnosis.hpp"
#include "harness/record/results.hpp"
#include "reference/overload.hpp"

namespace clgauge {

std::string value_text(const Format& format, Real value);
std::vector<std::string> input_texts(const Overload& overload, const Operands& operands);
// As results record it; nothing if it was not measured or is infinite.
std::optional<double> finite_error(UlpError error);

// `vector` holds the inputs of all the lanes that were computed together.
Example describe_operands(const Overload& overload, std::span<const Operands> vector,
                          std::size_t lane);
Example describe(const Overload& overload, const Observation& seen,
                 std::span<const Operands> vector);

}  // namespace clgauge
