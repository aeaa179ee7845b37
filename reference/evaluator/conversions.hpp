// What both arithmetics do alike, once they have an interval.
#pragma once

#include "reference/evaluator/program.hpp"

namespace clgauge::evaluator {

// Marked kUndefined where the result is implementation-defined.
Value to_integers(const Interval& numbers, bool may_be_nan, const Instruction& instruction);
Interval integers_as_reals(const Value& value, Scalar type);

// The Relations that may hold between a member of `x` and one of `y`.
int possible_relations(const Interval& x, const Interval& y);

}  // namespace clgauge::evaluator
