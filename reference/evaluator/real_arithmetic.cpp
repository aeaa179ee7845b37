// A kernel in real numbers: + - * / to about 128 bits, and built-ins to about 60.
#include <algorithm>

#include "reference/evaluator/arithmetic.hpp"
#include "reference/evaluator/conversions.hpp"
#include "reference/evaluator/exact.hpp"
#include "reference/evaluator/geometry.hpp"
#include "reference/evaluator/integer_arithmetic.hpp"
#include "reference/evaluator/quick_truth.hpp"

namespace clgauge::evaluator {
namespace {

Precise precise(const Value& value, Scalar type) {
  if (const auto* const real = std::get_if<Precise>(&value.content)) return *real;
  const Floats range = value.floats(type);
  return {range.is_point() ? range.low : kNan};
}

Precise normalised(Real head, Real tail) {
  if (!std::isfinite(head) || !std::isfinite(tail) || tail == 0) return {head};
  return {head + tail, rounding_error_of_sum(head, tail, head + tail)};
}

Precise operator-(const Precise& a) { return {-a.head, -a.tail}; }

Precise operator+(const Precise& a, const Precise& b) {
  const Real sum = a.head + b.head;
  return normalised(sum, rounding_error_of_sum(a.head, b.head, sum) + (a.tail + b.tail));
}

Precise operator*(const Precise& a, const Precise& b) {
  const Real product = a.head * b.head;
  if (!std::isfinite(product)) return {product};
  return normalised(product, rounding_error_of_product(a.head, b.head, product) +
                                 (a.head * b.tail + a.tail * b.head));
}

Precise operator/(const Precise& a, const Precise& b) {
  const Precise quotient{a.head / b.head};
  return normalised(quotient.head, (a + -(quotient * b)).head / b.head);
}

Interval as_interval(const Precise& a) {
  const Real value = a.tail == 0 ? a.head : sum_to_odd(a.head, a.tail);
  return {value, value};
}

// A built-in is given doubles. For a double result, a secant restores what that rounded off an
// argument.
Precise real_call(const Instruction& instruction, const Values& operands) {
  const Function& function = *instruction.function;
  std::array<Precise, kMaxArity> arguments{};
  Call call{&instruction.type.format()};
  for (std::size_t i = 0; i < function.arity(); ++i) {
    arguments[i] = function.signature.operands[i].is_same()
                       ? precise(*operands[i], instruction.type)
                       : Precise{integers_as_reals(*operands[i], {32, false, true}).low};
    call.arguments[i] = static_cast<double>(arguments[i].head);
  }
  if (function.operation == "divide") return arguments[0] / arguments[1];
  if (function.operation == "fma") return arguments[0] * arguments[1] + arguments[2];
  const Real truth = approximate_truth(function, call);
  Real correction = 0;
  for (std::size_t i = 0; call.type == &kDouble && i < function.arity(); ++i) {
    const Real lost = (arguments[i].head - call.arguments[i]) + arguments[i].tail;
    if (!std::islessgreater(lost, Real{0})) continue;
    Call nearby = call;
    nearby.arguments[i] = std::nextafter(call.arguments[i], lost > 0 ? kInfinity : -kInfinity);
    const Real rise = approximate_truth(function, nearby) - truth;
    // Not across a jump.
    if (std::fabs(rise) < 0x1p-20)
      correction += rise * lost / (nearby.arguments[i] - call.arguments[i]);
  }
  return normalised(truth, correction);
}

Precise real_geometric(const Instruction& instruction, const Values& operands) {
  std::vector<Interval> x;
  std::vector<Interval> y;
  for (std::size_t lane = 0; lane < instruction.lanes; ++lane) {
    x.push_back(as_interval(precise(operands[0][lane], instruction.type)));
    y.push_back(as_interval(precise(operands[1][lane], instruction.type)));
  }
  return {
      geometric_truth(instruction.name, static_cast<std::size_t>(instruction.immediate), x, y).low};
}

class RealArithmetic : public Arithmetic {
 public:
  Value apply(const Instruction& instruction, const Values& operands) override {
    const auto operand = [&](std::size_t i) { return precise(*operands[i], instruction.type); };
    switch (instruction.opcode) {
      case Opcode::Add: return {operand(0) + operand(1)};
      case Opcode::Multiply: return {operand(0) * operand(1)};
      case Opcode::Negate: return {-operand(0)};
      case Opcode::Convert: return {operand(0)};
      case Opcode::FromInteger:
        return {Precise{integers_as_reals(*operands[0], instruction.type).low}};
      case Opcode::Geometric: return {real_geometric(instruction, operands)};
      case Opcode::Compare: {
        const int relation = possible_relations(as_interval(operand(0)), as_interval(operand(1)));
        return {truth_of(relation == 0 ? kUnordered : relation, instruction.immediate)};
      }
      case Opcode::ToInteger: {
        const bool nan = std::isnan(operand(0).head);
        return to_integers(as_interval(nan ? Precise{} : operand(0)), nan, instruction);
      }
      default: break;
    }
    const Precise result = real_call(instruction, operands);
    return instruction.result_type.floating ? Value{result}
                                            : Value{Integers{kInt.encode(result.head)}};
  }
};

}  // namespace

std::unique_ptr<Arithmetic> real_arithmetic() { return std::make_unique<RealArithmetic>(); }

}  // namespace clgauge::evaluator
