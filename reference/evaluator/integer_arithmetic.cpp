#include "reference/evaluator/integer_arithmetic.hpp"

#include <algorithm>

namespace clgauge::evaluator {
namespace {

Value any_integer(Scalar type) { return {Integers{0, type.mask()}}; }

Value checked(const Instruction& instruction, const WholeRange& exact) {
  const WholeRange limits = limits_of(instruction.type);
  if (!instruction.must_not_overflow || (exact.low >= limits.low && exact.high <= limits.high))
    return {patterns_of(exact, instruction.type)};
  const bool is_certain = exact.low > limits.high || exact.high < limits.low;
  // Compilers wrap the lanes of a vector.
  if (instruction.is_on_vectors)
    return {patterns_of(exact, instruction.type), is_certain ? kCustomary : Marks{0}};
  return {Integers{0, instruction.type.mask()}, is_certain ? kBreach : kUndefined};
}

WholeRange resized(WholeRange x, const Instruction& instruction) {
  if (!instruction.saturates) return x;
  const WholeRange limits = limits_of(instruction.result_type);
  return {std::clamp(x.low, limits.low, limits.high), std::clamp(x.high, limits.low, limits.high)};
}

// A vector's ?: masks the bits of floating values, which must come through whole.
Value bitwise(const Instruction& instruction, const Values& operands) {
  const Scalar type = instruction.type;
  const std::array bits{operands[0]->exact_bits(type), operands[1]->exact_bits(type)};
  const bool is_and = instruction.opcode == Opcode::And;
  const Bits neutral = is_and ? type.mask() : 0;
  for (std::size_t i = 0; i < 2; ++i) {
    if (bits[i] == neutral) return {operands[1 - i]->content};
    if (instruction.opcode != Opcode::Xor && bits[i] == (type.mask() ^ neutral))
      return {Integers{*bits[i]}};
  }
  if (!bits[0] || !bits[1])
    return is_and ? Value{Integers{0, bits[0].value_or(bits[1].value_or(type.mask()))}}
                  : any_integer(type);
  if (is_and) return {Integers{*bits[0] & *bits[1]}};
  return {Integers{instruction.opcode == Opcode::Or ? *bits[0] | *bits[1] : *bits[0] ^ *bits[1]}};
}

// For these, a larger x never gives a smaller result, as long as y is not negative.
bool rises_with_x(IntegerOperation* operation) {
  static const std::array rising{find_integer_operation("shift_right"),
                                 find_integer_operation("divide"), find_integer_operation("min"),
                                 find_integer_operation("max"), find_integer_operation("clamp")};
  return std::ranges::contains(rising, operation);
}

Value called(const Instruction& instruction, const Values& operands) {
  const Scalar type = instruction.type;
  const Scalar result_type = instruction.result_type;
  const WholeRange x = numbers_in(operands[0]->integers(type), type);
  const std::optional<Bits> y = operands[1]->exact_bits(type);
  const std::optional<Bits> z = operands[2]->exact_bits(type);
  if (!y || !z ||
      (x.low != x.high && (!rises_with_x(instruction.operation) || numbers_in({*y}, type).low < 0)))
    return any_integer(result_type);
  const auto at = [&](Wide number) {
    return instruction.operation({type.bits, type.is_signed},
                                 static_cast<Bits>(number) & type.mask(), *y, *z);
  };
  const std::optional<Bits> low = at(x.low);
  const std::optional<Bits> high = x.low == x.high ? low : at(x.high);
  if (!low || !high) return undefined_integer(result_type, !low && !high);
  return {Integers{*low & result_type.mask(), (*high - *low) & result_type.mask()}};
}

}  // namespace

Value undefined_integer(Scalar type, bool is_certain) {
  return {Integers{0, type.mask()}, is_certain ? Marks{kUndefined | kBreach} : kUndefined};
}

WholeRange limits_of(Scalar type) {
  const Wide low = type.is_signed ? -Wide{type.mask() / 2} - 1 : 0;
  return {low, low + type.mask()};
}

WholeRange numbers_in(const Integers& range, Scalar type) {
  const WholeRange limits = limits_of(type);
  const Wide low =
      Wide{range.first} > limits.high ? Wide{range.first} - type.mask() - 1 : range.first;
  return low + range.span > limits.high ? limits : WholeRange{low, low + range.span};
}

Integers patterns_of(const WholeRange& range, Scalar type) {
  if (range.high - range.low >= type.mask()) return {0, type.mask()};
  return {static_cast<Bits>(range.low) & type.mask(), static_cast<Bits>(range.high - range.low)};
}

Integers truth_of(int possible_relations, std::int64_t wanted) {
  const bool may_be_false = (possible_relations & ~wanted) != 0;
  const bool may_be_true = (possible_relations & wanted) != 0;
  return {may_be_false ? 0U : 1U, may_be_false && may_be_true ? 1U : 0U};
}

bool accepts_ranges(Opcode opcode) {
  return opcode >= Opcode::IntegerAdd && opcode <= Opcode::Resize;
}

Value integer_result(const Instruction& instruction, const Values& operands) {
  if (instruction.opcode == Opcode::IntegerCall) return called(instruction, operands);
  if (!accepts_ranges(instruction.opcode)) return bitwise(instruction, operands);
  const Scalar type = instruction.type;
  const WholeRange x = numbers_in(operands[0]->integers(type), type);
  const WholeRange y = numbers_in(operands[1]->integers(type), type);
  switch (instruction.opcode) {
    case Opcode::IntegerAdd: return checked(instruction, {x.low + y.low, x.high + y.high});
    case Opcode::IntegerSubtract: return checked(instruction, {x.low - y.high, x.high - y.low});
    case Opcode::IntegerMultiply: {
      const auto [low, high] =
          std::minmax({x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high});
      return checked(instruction, {low, high});
    }
    case Opcode::Resize: return {patterns_of(resized(x, instruction), instruction.result_type)};
    default:
      return {truth_of((x.low < y.high ? kLess : 0) | (x.high > y.low ? kGreater : 0) |
                           (x.low <= y.high && y.low <= x.high ? kEqual : 0),
                       instruction.immediate)};
  }
}

}  // namespace clgauge::evaluator
