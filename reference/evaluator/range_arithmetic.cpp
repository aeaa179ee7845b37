// Each operation gives every result that a conforming device may compute.
#include <algorithm>
#include <bit>
#include <unordered_map>

#include "reference/derived.hpp"
#include "reference/evaluator/arithmetic.hpp"
#include "reference/evaluator/conversions.hpp"
#include "reference/evaluator/exact.hpp"
#include "reference/evaluator/function_range.hpp"
#include "reference/evaluator/geometry.hpp"
#include "reference/evaluator/integer_arithmetic.hpp"

namespace clgauge::evaluator {
namespace {

// Twice the error of a rounding to nearest: it covers truncation, and a factor distributed over a
// sum.
Real relative_step(const Format& format) {
  return 2 / static_cast<Real>(Bits{1} << format.precision);
}

Interval ends(const Floats& range) { return {range.low, range.high}; }
Real largest_of(const Interval& range) {
  return std::max(std::fabs(range.low), std::fabs(range.high));
}
Interval padded(const Interval& range, Real by) {
  if (by == 0) return range;
  return std::isfinite(by) ? Interval{range.low - by, range.high + by} : kEverything;
}

// Where -0 is below +0.
void extend(Interval& range, Real value) {
  if (value < range.low || (value == range.low && std::signbit(value))) range.low = value;
  if (value > range.high || (value == range.high && !std::signbit(value))) range.high = value;
}

// The value of its lowest set bit.
double quantum_of(double value) {
  if (value == 0) return kInfinity;
  const Bits bits = std::bit_cast<Bits>(std::fabs(value));
  const bool is_power_of_two = (bits << 12U) == 0;
  return std::fabs(value) - (is_power_of_two ? 0 : std::bit_cast<double>(bits & (bits - 1)));
}

Floats negated(const Floats& x) {
  Floats opposite = x;
  opposite.low = -x.high;
  opposite.high = -x.low;
  opposite.unrounded = {-x.unrounded.high, -x.unrounded.low};
  return opposite;
}

bool is_extreme(const Floats& range, Scalar type) {
  const double largest = type.bits == 16 ? 0x1p10 : 0x1p30;
  const double magnitude = range.magnitude();
  return range.nan || magnitude > largest || (magnitude != 0 && magnitude * largest < 1);
}

// A Real may have lost bits of an exact result, and an addition may cancel all the others.
Interval with_lost_bits(const Interval& exact) {
  return padded(exact, exact.bounded() ? largest_of(exact) * 0x1p-62L : 0);
}

bool is_power_of_two(const Floats& range) {
  return range.is_point() && quantum_of(range.low) == std::fabs(range.low);
}

Interval product_of(const Interval& x, const Interval& y, const Format& format) {
  Interval product{kInfinity, -kInfinity};
  if (x.low > x.high || y.low > y.high) return product;
  // A Real holds the product of two floats exactly.
  const auto take = [&](Real a, Real b) {
    extend(product, &format == &kDouble ? product_to_odd(a, b) : a * b);
  };
  take(x.low, y.low);
  if (x.low != x.high || y.low != y.high || x.low == 0 || y.low == 0) {
    take(x.low, y.high);
    take(x.high, y.low);
    take(x.high, y.high);
  }
  return product;
}

class RangeArithmetic : public Arithmetic {
 public:
  RangeArithmetic(Licence licence, Truths truths) : licence_(std::move(licence)), truths_(truths) {
    for (const Format* format : {&kHalf, &kFloat, &kDouble})
      basic_rules_.push_back(rule_for(*find_function("add"), *format));
  }

  Value apply(const Instruction& instruction, const Values& operands) override {
    if (instruction.is_relaxed && !licence_.options.unsafe_math)
      return relaxed().apply(instruction, operands);
    marks_ = 0;
    Value result{compute(instruction, operands)};
    // Unsafe math may assume what finite math does, but a NaN then spoils only its own results.
    auto* const range = std::get_if<Floats>(&result.content);
    if (range != nullptr) {
      range->is_intermediate = instruction.is_intermediate;
      note_size(*range, instruction.result_type);
    }
    if (range != nullptr && basic_rule(instruction.result_type).assumes_finite &&
        !range->is_finite())
      note_not_finite(*range);
    if ((marks_ & kUnknown) != 0)
      result.content = range != nullptr ? Content(Floats::anything())
                                        : Content(Integers{0, instruction.result_type.mask()});
    if (licence_.options.unsafe_math &&
        ((operands[0]->marks | operands[1]->marks | operands[2]->marks) & kComputed) != 0)
      marks_ |= kRearranged;
    const bool is_exact =
        instruction.opcode == Opcode::Negate || instruction.opcode == Opcode::FromInteger;
    // What the options rule out is the first cause.
    if ((marks_ & kBrokenPromise) != 0)
      marks_ = (marks_ & ~(kUndefined | kBrokenPromise)) | kBreach;
    result.marks = (marks_ & ~kUnknown) | (is_exact ? 0 : kComputed);
    return result;
  }

 private:
  using Content = decltype(Value::content);
  static constexpr Marks kUnknown = 1U << 31U;
  static constexpr Marks kBrokenPromise = 1U << 30U;

  RangeArithmetic& relaxed() {
    if (!relaxed_) {
      Licence licence = licence_;
      licence.options.allow_unsafe_math();
      relaxed_ = std::make_unique<RangeArithmetic>(licence, truths_);
    }
    return *relaxed_;
  }

  const Rule& rule_for(const Function& function, const Format& format) {
    std::optional<Rule>& rule = rules_[&function][format.bytes / 4];
    if (!rule) rule = rules_for(function, format, licence_.device, licence_.options).front();
    return *rule;
  }

  [[nodiscard]] const Rule& basic_rule(Scalar type) const { return basic_rules_[type.bits / 32U]; }

  void note_size(const Floats& range, Scalar type) {
    if (!is_extreme(range, type)) return;
    marks_ |= kExtreme;
    if (range.magnitude() <= type.format().min_normal && basic_rule(type).disputes_subnormals())
      marks_ |= mark_of(Dispute::UnsafeSubnormal);
  }

  void note_not_finite(const Floats& range) {
    const bool is_certain =
        !range.has_numbers() || range.low == kInfinity || range.high == -kInfinity;
    const bool is_breach = is_certain && licence_.options.finite_math;
    marks_ |= kUnknown | (is_breach ? kBrokenPromise : 0);
  }

  Floats operand(const Value& value, Scalar type, const Rule& rule) {
    Floats range = value.floats(type);
    if (rule.assumes_finite && !range.is_finite()) note_not_finite(range);
    note_size(range, type);
    allow_flushing(range, ends(range), rule);
    return range;
  }

  [[nodiscard]] bool contracts(const Instruction& instruction) const {
    return instruction.contracts || licence_.options.mad_enable;
  }

  // Whether a result need not be rounded at all. Devices without half arithmetic keep floats.
  [[nodiscard]] bool may_skip_rounding(const Instruction& instruction) const {
    return licence_.reorders() || licence_.options.fpc || instruction.result_type.bits == 16;
  }

  static Floats rounded(const Interval& exact, bool nan, const Rule& rule,
                        std::optional<Rounding> mode, bool outward) {
    Floats range{.nan = nan};
    if (exact.low > exact.high) return range;
    const auto include = [&](Rounding of_low, Rounding of_high) {
      range.include(rule.type->round(exact.low, of_low));
      if (of_low != of_high || exact.low != exact.high || exact.low == 0)
        range.include(rule.type->round(exact.high, of_high));
    };
    // No rounding brings back what is far beyond the format.
    outward &=
        std::max(exact.low, -exact.high) < 2 * Real{rule.type->max_finite} || !rule.assumes_finite;
    if (mode) include(*mode, *mode);
    if (!mode && outward) include(Rounding::Down, Rounding::Up);
    if (!mode && !outward && rule.may_round_to_nearest)
      include(Rounding::Nearest, Rounding::Nearest);
    if (!mode && !outward && rule.may_round_toward_zero)
      include(Rounding::TowardZero, Rounding::TowardZero);
    allow_flushing(range, exact, rule);
    return range;
  }

  Content content_of(const Value& value) {
    marks_ |= value.marks;
    return value.content;
  }

  Content compute(const Instruction& instruction, const Values& operands) {
    const Scalar type = instruction.type;
    const Rule& rule = basic_rule(type.floating ? type : instruction.result_type);
    const auto argument = [&](std::size_t i) { return operand(*operands[i], type, rule); };
    if (!rule.binds() && instruction.opcode != Opcode::Negate) marks_ |= kUnpromised;
    switch (instruction.opcode) {
      case Opcode::Add: {
        const std::array terms{argument(0), argument(1)};
        if (licence_.has_inexact_mad() && std::ranges::any_of(terms, [](const Floats& term) {
              return term.unrounded != ends(term);
            }))
          marks_ |= kUnpromised;
        return add(instruction, terms[0], terms[1], contracts(instruction));
      }
      case Opcode::Multiply:
        return multiply(instruction, argument(0), argument(1), contracts(instruction));
      case Opcode::Negate: return negated(argument(0));
      case Opcode::Compare:
        return compare(instruction, argument(0),
                       instruction.classifies ? operands[1]->floats(type) : argument(1));
      case Opcode::Convert: return convert(instruction, argument(0));
      case Opcode::FromInteger:
        return converted(instruction, integers_as_reals(*operands[0], type), false);
      case Opcode::ToInteger: {
        const Floats x = argument(0);
        if (x.nan && instruction.saturates && licence_.options.language_on(licence_.device) < 31)
          marks_ |= mark_of(Dispute::SaturatedNan);
        return content_of(to_integers(ends(x), x.nan, instruction));
      }
      case Opcode::Geometric: return geometric(instruction, operands);
      default: return call(instruction, operands);
    }
  }

  static Interval sum_of(const Interval& x, const Interval& y) {
    if (x.low > x.high || y.low > y.high) return {kInfinity, -kInfinity};
    const Real low = sum_to_odd(x.low, y.low);
    const Real high = sum_to_odd(x.high, y.high);
    return {std::isnan(low) ? kInfinity : low, std::isnan(high) ? -kInfinity : high};
  }

  [[nodiscard]] Floats add(const Instruction& instruction, const Floats& x, const Floats& y,
                           bool fuses) const {
    const bool nan = x.nan || y.nan || (x.high == kInfinity && y.low == -kInfinity) ||
                     (x.low == -kInfinity && y.high == kInfinity);
    if (licence_.reorders() && x.is_finite() && y.is_finite())
      return add_in_any_order(instruction.type, x, y);
    const auto term = [&](const Floats& range) {
      return fuses ? with_unrounded(range) : ends(range);
    };
    const Interval exact = sum_of(term(x), term(y));
    Floats sum =
        rounded(exact, nan, basic_rule(instruction.type), {}, may_skip_rounding(instruction));
    // x + x is a product too.
    if (fuses && x.is_point() && ends(x) == ends(y)) sum.unrounded = exact;
    if (instruction.is_intermediate && sum.has_numbers() && exact != ends(sum))
      sum.unrounded = with_lost_bits(exact);
    return sum;
  }

  static Interval with_unrounded(const Floats& range) {
    Interval both = ends(range);
    if (range.terms == 0 && range.unrounded.low < both.low) both.low = range.unrounded.low;
    if (range.terms == 0 && range.unrounded.high > both.high) both.high = range.unrounded.high;
    return both;
  }

  // Every order of n terms is within n steps of the sum of their magnitudes.
  [[nodiscard]] Floats add_in_any_order(Scalar type, Floats x, Floats y) const {
    for (Floats* const term : {&x, &y}) {
      if (term->terms > 0) continue;
      term->unrounded = with_unrounded(*term);
      term->terms = 1;
      term->mass = term->magnitude();
      term->quantum = term->unrounded.low == term->unrounded.high ? quantum_of(term->low) : 0;
    }
    const Rule& rule = basic_rule(type);
    const Real step = relative_step(*rule.type);
    const float terms = x.terms + y.terms;
    const double mass = x.mass + y.mass;
    const double quantum = std::min(x.quantum, y.quantum);
    const Interval exact = sum_of(x.unrounded, y.unrounded);
    const bool never_rounds = mass * step <= 2 * quantum && quantum >= rule.type->min_normal;
    const Real growth =
        terms * step < 0.5 ? terms * step / (1 - terms * step) : std::expm1(terms * step);
    Floats sum = rounded(
        padded(exact, never_rounds ? 0 : growth * mass + terms * Real{rule.type->min_normal}),
        false, rule, {}, true);
    return {sum.low, sum.high, false, false, terms, mass, quantum, exact};
  }

  [[nodiscard]] Floats multiply(const Instruction& instruction, const Floats& x, const Floats& y,
                                bool fuses) const {
    const Rule& rule = basic_rule(instruction.type);
    const auto has_zero = [](const Floats& range) { return range.low <= 0 && range.high >= 0; };
    const bool nan = x.nan || y.nan || (has_zero(x) && std::isinf(y.magnitude())) ||
                     (has_zero(y) && std::isinf(x.magnitude()));
    // GPUs scale a product by a power of two before they round it.
    const auto factor = [&](const Floats& range, const Floats& other) {
      return fuses && (range.is_intermediate || is_power_of_two(other)) ? with_unrounded(range)
                                                                        : ends(range);
    };
    const Interval exact = product_of(factor(x, y), factor(y, x), *rule.type);
    Floats product = rounded(exact, nan, rule, {}, may_skip_rounding(instruction));
    if (!product.has_numbers() || exact == ends(product)) return product;
    if (licence_.reorders())
      return rounded(padded(exact, relative_step(*rule.type) * largest_of(exact)), nan, rule, {},
                     true);
    const bool fits_real = rule.type != &kDouble && !x.is_intermediate && !y.is_intermediate;
    if (fuses) product.unrounded = fits_real ? exact : with_lost_bits(exact);
    if (licence_.has_inexact_mad()) product.unrounded = ends(rounded(exact, nan, rule, {}, true));
    return product;
  }

  static Integers compare(const Instruction& instruction, const Floats& x, const Floats& y) {
    return truth_of(possible_relations(ends(x), ends(y)) | (x.nan || y.nan ? kUnordered : 0),
                    instruction.immediate);
  }

  [[nodiscard]] Floats converted(const Instruction& instruction, const Interval& exact,
                                 bool nan) const {
    Rule rule = basic_rule(instruction.result_type);
    // The texts disagree on whether a device that truncates does so in conversions.
    rule.may_round_to_nearest = true;
    return rounded(exact, nan, rule, instruction.rounding,
                   instruction.type.floating && licence_.reorders());
  }

  // A product may be narrowed, or widened and added, without first being rounded.
  [[nodiscard]] Floats convert(const Instruction& instruction, const Floats& x) const {
    const bool narrows = instruction.result_type.bits < instruction.type.bits;
    Floats result = converted(instruction, narrows ? with_unrounded(x) : ends(x), x.nan);
    if (!narrows) result.unrounded = hull(result.unrounded, with_unrounded(x));
    return result;
  }

  Content call(const Instruction& instruction, const Values& operands) {
    const Function& function = *instruction.function;
    const Rule& rule = rule_for(function, instruction.type.format());
    std::array<Floats, kMaxArity> arguments{};
    for (std::size_t i = 0; i < function.arity(); ++i) {
      if (function.signature.operands[i].is_same()) {
        arguments[i] = operand(*operands[i], instruction.type, rule);
        if (arguments[i].is_intermediate)
          arguments[i].include(rounded(arguments[i].unrounded, false, rule, {}, true));
        continue;
      }
      const Interval whole = integers_as_reals(*operands[i], {32, false, true});
      arguments[i] = Floats::point(static_cast<double>(whole.low));
      if (whole.low != whole.high) marks_ |= kUnknown;
    }
    // No rule fixes the sign of a NaN.
    if (function.reads_nan_bits && arguments[1].nan) arguments[1] = {-1, 1};
    if (function.may_round_twice || (function.operation == "fma" && licence_.reorders())) {
      if (!rule.binds() || rule.bound.kind == Bound::Kind::None) marks_ |= kUnpromised;
      return add(instruction, multiply(instruction, arguments[0], arguments[1], true), arguments[2],
                 true);
    }
    FunctionRange found = function_range(rule, arguments, truths_);
    if (rule.plain != nullptr) {
      const FunctionRange plain = function_range(plain_rule(rule), arguments, truths_);
      found.range.include(plain.range);
      found.promised &= plain.promised;
    }
    if (function.returns_a_sign && found.truth != Interval{0, 0})
      marks_ |= mark_of(Dispute::GammaSignSize);
    marks_ |= found.marks;
    if (!found.promised) marks_ |= kUnpromised;
    // Approximations give way early.
    if (!found.promised && arguments[0].magnitude() > 32) marks_ |= kExtreme;
    if (instruction.result_type.floating) return as_operand(instruction, rule, found);
    Instruction saturating = instruction;
    saturating.saturates = true;
    return content_of(to_integers(ends(found.range), found.range.nan, saturating));
  }

  Floats as_operand(const Instruction& instruction, const Rule& rule, const FunctionRange& found) {
    Floats range = found.range;
    const Format& format = *rule.type;
    const bool overflows = std::max(found.truth.low, -found.truth.high) > format.max_finite;
    if (rule.assumes_finite && !range.is_finite())
      note_not_finite(overflows ? Floats::point(kInfinity) : range);
    if (!range.is_finite() || (rule.rounds_once() && found.truth == ends(range))) return range;
    const Real step = format.ulp(range.magnitude());
    // A quotient may become a product with a reciprocal.
    if (may_skip_rounding(instruction))
      return rounded(
          padded(ends(range), step * (rule.function->family == Family::Division ? 3 : 1)), false,
          rule, {}, true);
    // Once inlined, its last step may be a product that fuses with what follows.
    if (instruction.is_intermediate && rule.rounds_once())
      range.unrounded = with_lost_bits(found.truth);
    if (!rule.rounds_once() && contracts(instruction)) range.unrounded = padded(ends(range), step);
    return range;
  }

  Floats geometric(const Instruction& instruction, const Values& operands) {
    const Rule& rule = basic_rule(instruction.type);
    std::array<std::vector<Interval>, 2> vectors;
    Real largest = 0;
    for (std::size_t i = 0; i < 2 * std::size_t{instruction.lanes}; ++i) {
      const Floats lane = operand(operands[i % 2][i / 2], instruction.type, rule);
      if (!lane.is_finite()) return Floats::anything();
      vectors[i % 2].push_back(ends(lane));
      largest = std::max<Real>(largest, lane.magnitude());
    }
    const Format& format = *rule.type;
    const Interval truth = geometric_truth(
        instruction.name, static_cast<std::size_t>(instruction.immediate), vectors[0], vectors[1]);
    const Function& row = *find_function(instruction.name);
    const bool is_polynomial = row.geometric->is_polynomial;
    const bool squares_plainly =
        is_polynomial || row.geometric->is_fast || licence_.options.unsafe_math;
    const bool may_overflow = largest * largest * 16 > format.max_finite;
    const bool may_underflow = !is_polynomial && (largest != 0 || licence_.options.unsafe_math) &&
                               largest * largest * relative_step(format) < format.min_normal;
    if (squares_plainly && (may_overflow || may_underflow)) return Floats::anything();
    Real tolerance =
        row.geometric->tolerance(format, instruction.lanes, largest, largest_of(truth));
    if (!rule_for(row, format).binds()) {
      marks_ |= kUnpromised;
      tolerance += yardstick(format) * largest_of(truth);
    }
    if (is_polynomial)
      tolerance +=
          2 * instruction.lanes * Real{rule.flushes ? format.min_normal : format.min_subnormal};
    return rounded(padded(truth, tolerance), false, rule, {}, true);
  }

  Licence licence_;
  Truths truths_;
  std::unique_ptr<RangeArithmetic> relaxed_;  // for the operations that a pragma frees
  std::unordered_map<const Function*, std::array<std::optional<Rule>, 3>> rules_;
  std::vector<Rule> basic_rules_;  // of + - and *, for half, float and double
  Marks marks_ = 0;                // of the operation under way
};

}  // namespace

std::unique_ptr<Arithmetic> range_arithmetic(const Licence& licence, Truths truths) {
  return std::make_unique<RangeArithmetic>(licence, truths);
}

}  // namespace clgauge::evaluator
