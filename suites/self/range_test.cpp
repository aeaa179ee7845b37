// The evaluator's ranges hold every result that a conforming device may compute.
#include <random>

#include "reference/evaluator/arithmetic.hpp"
#include "reference/evaluator/exact.hpp"
#include "reference/evaluator/function_range.hpp"
#include "reference/evaluator/quick_truth.hpp"
#include "reference/verdict.hpp"
#include "suites/catch.hpp"
#include "suites/self/devices.hpp"

namespace clgauge::test {
namespace {

using evaluator::Floats;
using evaluator::Opcode;
using evaluator::Value;

class Dice {
 public:
  int below(int count) { return static_cast<int>(engine_() % count); }
  double between(double low, double high) {
    return std::uniform_real_distribution(low, high)(engine_);
  }
  // Mostly everyday, and often next to where functions turn.
  double number(const Format& format) {
    if (below(4) == 0)
      return format.round((below(9) - 4) * (below(2) == 0 ? 0.5 : std::numbers::pi / 2) +
                          between(-1e-6, 1e-6));
    return format.round(
        std::ldexp(between(-1, 1), below(8) == 0 ? below(200) - 100 : below(6) - 1));
  }

 private:
  std::mt19937_64 engine_{Catch::rngSeed()};
};

bool takes_only_floats(const Function& function, const Format& type) {
  return function.truth != nullptr && function.has_overload(type) &&
         function.family != Family::Native && function.name != "mad" &&
         function.signature.operands == std::array<Slot, kMaxArity>{};
}

// Returns how many points it checked.
int check_box(const Rule& rule, Dice& dice) {
  const Format& type = *rule.type;
  std::array<Floats, kMaxArity> box;
  for (Floats& side : box) {
    side = Floats::point(dice.number(type));
    if (dice.below(4) != 0)
      side.include(type.round(side.low + std::ldexp(std::fabs(side.low) + 1e-3, -dice.below(24))));
  }
  const evaluator::FunctionRange found = evaluator::function_range(rule, box);
  const bool says_something =
      found.promised && (found.range.low > -kInfinity || found.range.high < kInfinity);
  int point = 0;
  for (; point < 6 && says_something; ++point) {
    Call call{&type};
    for (std::size_t i = 0; i < rule.function->arity(); ++i)
      call.arguments[i] = type.round(dice.between(box[i].low, box[i].high));
    const Real truth = rule.function->truth(call);
    const Interval permitted = permitted_results(rule, call, truth);
    for (const double end :
         {static_cast<double>(permitted.low), static_cast<double>(permitted.high)}) {
      const Verdict verdict = judge(rule, call, end, truth);
      if (verdict.outcome != Outcome::Permitted || found.range.contains(end) ||
          (end == 0 && found.range.contains(-end)))
        continue;
      FAIL(rule.function->name << " of " << type.name << std::hexfloat << " at " << call.x() << ", "
                               << call.y() << " within [" << box[0].low << ", " << box[0].high
                               << "] may give " << end << ", outside [" << found.range.low << ", "
                               << found.range.high << "]");
    }
  }
  return point;
}

TEST_CASE(
    "ranges: a built-in's range holds what its rule permits anywhere in its arguments' ranges") {
  Dice dice;

  for (const auto& [type, options] :
       {std::pair(&kFloat, kStrict), {&kFloat, kRelaxed}, {&kDouble, kStrict}}) {
    for (const Function& function : function_table()) {
      if (!takes_only_floats(function, *type)) continue;

      const Rule rule =
          rules_for(function, *type, full_device(), BuildOptions::parse(options)).front();
      int points = 0;
      for (int round = 0; round < 60; ++round) points += check_box(rule, dice);
      INFO(function.name << " of " << type->name << " with " << options);
      const bool has_range =
          rule.bound.kind != Bound::Kind::None && function.shape != Shape::Unknown;
      CHECK(points >= (has_range ? 30 : 0));
    }
  }
}

TEST_CASE(
    "ranges: over neighbouring arguments, a built-in's range is little wider than its bound") {
  Dice dice;
  for (const Function& function : function_table()) {
    // The range of maxmag and minmag spans both arguments, however narrow each is.
    if (!takes_only_floats(function, kFloat) || function.shape == Shape::EitherArgument) continue;
    const Rule rule =
        rules_for(function, kFloat, full_device(), BuildOptions::parse(kStrict)).front();
    int narrow = 0;
    for (int round = 0; round < 20; ++round) {
      std::array<Floats, kMaxArity> box;
      for (std::size_t i = 0; i < function.arity(); ++i) {
        const auto x =
            static_cast<float>(dice.between(function.everyday[i].low, function.everyday[i].high));
        box[i] = Floats::point(x);
        box[i].include(std::nextafter(x, 100.0F));
      }
      const Floats range = evaluator::function_range(rule, box).range;
      narrow += range.high - range.low <= 0x1p-8 * std::max(range.magnitude(), 1.0) ? 1 : 0;
    }
    INFO(function.name);
    CHECK(narrow >= 18);
  }
}

TEST_CASE("ranges: the quick truths decide as MPFR does") {
  Dice dice;
  for (const Function& function : function_table()) {
    if (!takes_only_floats(function, kFloat)) continue;
    const Rule rule = rules_for(function, kFloat, full_device(), {}).front();
    for (int round = 0; round < 100; ++round) {
      Call call{&kFloat};
      for (std::size_t i = 0; i < function.arity(); ++i)
        call.arguments[i] = round < 20 ? dice.below(17) - 8 : dice.number(kFloat);
      const Real truth = function.truth(call);
      INFO(function.name << std::hexfloat << " at " << call.x() << ", " << call.y());
      if (!std::isnan(truth))
        REQUIRE(permitted_results(rule, call, evaluator::decisive_truth(function, call)) ==
                permitted_results(rule, call, truth));
    }
  }
  for (int round = 0; round < 2000; ++round) {
    const Call call{&kDouble, {dice.number(kDouble), dice.number(kDouble)}};
    REQUIRE(evaluator::product_to_odd(call.x(), call.y()) ==
            find_function("multiply")->truth(call));
    REQUIRE(evaluator::quotient_to_odd(call.x(), call.y()) == find_function("divide")->truth(call));
  }
}

// The range of a[0] * b[0] + a[1] * b[1] + ..., summed in order.
template <class Number>
Floats range_of_dot_product(const char* options, bool contracts,
                            const std::vector<std::array<Number, 2>>& pairs) {
  const evaluator::Scalar type{8 * sizeof(Number), true};
  const auto arithmetic =
      evaluator::range_arithmetic(evaluator::Licence::from(full_device(), options));
  const auto apply = [&](Opcode opcode, const Value& x, const Value& y) {
    return arithmetic->apply({.opcode = opcode, .type = type, .contracts = contracts},
                             {&x, &y, &y});
  };
  Value sum{Floats::point(0)};
  for (const auto& [a, b] : pairs)
    sum = apply(Opcode::Add, sum, apply(Opcode::Multiply, {Floats::point(a)}, {Floats::point(b)}));
  return sum.floats(type);
}

template <class Number>
void check_dot_products(const Format& format) {
  Dice dice;
  for (int round = 0; round < 300; ++round) {
    std::vector<std::array<Number, 2>> pairs(2 + dice.below(12));
    for (auto& pair : pairs)
      pair = {static_cast<Number>(format.round(dice.between(-4, 4))),
              static_cast<Number>(std::ldexp(dice.between(-1, 1), dice.below(12)))};
    Number plain = 0;
    Number partly_fused = 0;
    std::vector<Number> terms;
    for (const auto& [a, b] : pairs) {
      plain += terms.emplace_back(a * b);
      partly_fused = dice.below(2) == 0 ? std::fma(a, b, partly_fused) : partly_fused + a * b;
    }
    while (terms.size() > 1) {
      std::swap(terms.back(), terms[dice.below(static_cast<int>(terms.size()))]);
      terms[dice.below(static_cast<int>(terms.size()) - 1)] += terms.back();
      terms.pop_back();
    }
    const Floats strict = range_of_dot_product(kStrict, false, pairs);
    REQUIRE((strict.is_point() && strict.low == plain));
    REQUIRE(range_of_dot_product(kStrict, true, pairs).contains(partly_fused));
    const Floats relaxed = range_of_dot_product(kRelaxed, true, pairs);
    REQUIRE((relaxed.contains(terms.front()) && relaxed.contains(partly_fused)));
    REQUIRE(relaxed.high - relaxed.low < 0x1p24 * format.ulp(2));
  }
}

TEST_CASE("ranges: sums are exact in order, and hold any fusing and any order that is licensed") {
  check_dot_products<float>(kFloat);
  check_dot_products<double>(kDouble);
}

TEST_CASE("ranges: either of two integer ranges holds both, across the wrap too") {
  Dice dice;
  const auto holds = [](const evaluator::Integers& range, Bits bits) {
    return ((bits - range.first) & 255U) <= range.span;
  };
  for (int round = 0; round < 2000; ++round) {
    const std::array sides{
        evaluator::Integers{static_cast<Bits>(dice.below(256)), static_cast<Bits>(dice.below(100))},
        evaluator::Integers{static_cast<Bits>(dice.below(256)), static_cast<Bits>(dice.below(3))}};
    const evaluator::Integers both =
        either(Value{sides[0]}, Value{sides[1]}, evaluator::kByte).integers(evaluator::kByte);
    const Bits member = dice.below(256);
    REQUIRE((holds(both, member) || (!holds(sides[0], member) && !holds(sides[1], member))));
    REQUIRE(both.span < 255);
  }
}

}  // namespace
}  // namespace clgauge::test
