// Writes one result down for people and for results.json.
#pragma once

#include "harness/judge/diagnosis.hpp"
#include "harness/record/results.hpp"

namespace clgauge {

// `vector` holds the inputs of all the lanes that were computed together with this one.
Example describe(const Function& function, const Observation& seen,
                 std::span<const Operands> vector);

}  // namespace clgauge
