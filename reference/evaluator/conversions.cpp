#include "reference/evaluator/conversions.hpp"

#include <algorithm>

#include "reference/evaluator/integer_arithmetic.hpp"

namespace clgauge::evaluator {

Value to_integers(const Interval& numbers, bool may_be_nan, const Instruction& instruction) {
  const Scalar type = instruction.result_type;
  const WholeRange limits = limits_of(type);
  const Interval room{static_cast<Real>(limits.low), static_cast<Real>(limits.high)};
  const Rounding mode = instruction.rounding.value_or(Rounding::TowardZero);
  Interval whole{round_to_integer(numbers.low, mode), round_to_integer(numbers.high, mode)};
  const bool has_no_fit =
      !(whole.low <= whole.high && whole.low <= room.high && whole.high >= room.low);
  if (may_be_nan) whole = {std::min<Real>(whole.low, 0), std::max<Real>(whole.high, 0)};
  if (!instruction.saturates &&
      (may_be_nan || !room.contains(whole.low) || !room.contains(whole.high)))
    return undefined_integer(type, has_no_fit);
  return {patterns_of({static_cast<Wide>(std::clamp(whole.low, room.low, room.high)),
                       static_cast<Wide>(std::clamp(whole.high, room.low, room.high))},
                      type)};
}

Interval integers_as_reals(const Value& value, Scalar type) {
  const WholeRange numbers = numbers_in(value.integers(type), type);
  const auto real = [&](Wide number) {
    return type.is_signed ? static_cast<Real>(static_cast<std::int64_t>(number))
                          : static_cast<Real>(static_cast<Bits>(number));
  };
  return {real(numbers.low), real(numbers.high)};
}

int possible_relations(const Interval& x, const Interval& y) {
  if (!(x.low <= x.high && y.low <= y.high)) return 0;
  return (x.low < y.high ? kLess : 0) | (x.high > y.low ? kGreater : 0) |
         (x.low <= y.high && y.low <= x.high ? kEqual : 0);
}

}  // namespace clgauge::evaluator
