// The results that a rule permits for any arguments within some ranges.
#pragma once

#include "reference/evaluator/quick_truth.hpp"
#include "reference/evaluator/value.hpp"
#include "reference/rule.hpp"

namespace clgauge::evaluator {

struct FunctionRange {
  Floats range;
  Interval truth{kInfinity, -kInfinity};
  bool promised = true;  // if not, the range is only a yardstick
  Marks marks = 0;       // if some arguments are outside the function's domain
};

// Flushed operands are the caller's to include. Integer arguments are ranges of doubles too.
FunctionRange function_range(const Rule& rule, const std::array<Floats, kMaxArity>& arguments,
                             Truths truths = Truths::Screened);

// What a device may make of a subnormal or a zero, as an operand or as a result.
void allow_flushing(Floats& range, const Interval& exact, const Rule& rule);

// Of a function without a bound: errors up to this share of a result are unremarkable.
double yardstick(const Format& format);

}  // namespace clgauge::evaluator
