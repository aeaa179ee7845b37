// Single verdicts, with expected values written from the specification rather than from MPFR.
#include <climits>
#include <map>
#include <numbers>

#include "harness/inputs/inputs.hpp"
#include "harness/model/case.hpp"
#include "reference/verdict.hpp"
#include "suites/catch.hpp"
#include "suites/self/devices.hpp"

namespace clgauge::test {
namespace {

constexpr double kInf = kInfinity;

struct Setting {
  const Format* type = &kFloat;
  std::string options = kStrict;
  Capabilities device = full_device();
  std::size_t result = 0;

  [[nodiscard]] Rule rule(const std::string& name) const {
    return rules_for(*find_function(name), *type, device, BuildOptions::parse(options))[result];
  }

  [[nodiscard]] Outcome outcome(const std::string& name, const std::vector<double>& arguments,
                                double got) const {
    Call call{type};
    std::ranges::copy(arguments, call.arguments.begin());
    return judge(rule(name), call, got).outcome;
  }

  [[nodiscard]] bool permits(const std::string& name, const std::vector<double>& arguments,
                             double got) const {
    return outcome(name, arguments, got) != Outcome::Broken;
  }
};

struct Prescription {
  std::string name;
  std::vector<double> arguments;
  double result;
};

// clang-format off
std::vector<Prescription> prescriptions() {
  std::vector<Prescription> list{
    {"acos", {1}, 0.0}, {"acos", {2}, kNan}, {"acosh", {1}, 0.0}, {"acosh", {0.5}, kNan}, {"acospi", {1}, 0.0},
    {"atan2", {-0.0, 0.0}, -0.0}, {"atan2", {-2, kInf}, -0.0}, {"atan2pi", {-0.0, -0.0}, -1}, {"atan2pi", {0.0, 2}, 0.0},
    {"atan2pi", {-2, 0.0}, -0.5}, {"atan2pi", {2, -kInf}, 1}, {"atan2pi", {-kInf, -kInf}, -0.75}, {"atan2pi", {kInf, kInf}, 0.25},
    {"atanh", {-1}, -kInf}, {"atanpi", {-kInf}, -0.5}, {"ceil", {-0.5}, -0.0}, {"cos", {-0.0}, 1}, {"cos", {kInf}, kNan},
    {"cosh", {0.0}, 1}, {"cospi", {0.0}, 1}, {"cospi", {1.5}, 0.0}, {"cospi", {-0.5}, 0.0}, {"erf", {-kInf}, -1},
    {"erfc", {-kInf}, 2}, {"erfc", {kInf}, 0.0}, {"exp", {-0.0}, 1}, {"exp", {-kInf}, 0.0}, {"exp2", {0.0}, 1},
    {"exp10", {-kInf}, 0.0}, {"expm1", {-kInf}, -1}, {"fdim", {1, kNan}, kNan}, {"fdim", {kInf, kInf}, 0.0},
    {"fmod", {0.0, kNan}, kNan}, {"fmod", {-4, 2}, -0.0}, {"fmod", {3, kInf}, 3}, {"fract", {-0.0}, -0.0},
    {"fract", {-kInf}, -0.0}, {"fract", {-3}, 0.0}, {"frexp", {-kInf}, -kInf}, {"hypot", {-3, 0.0}, 3},
    {"hypot", {kNan, -kInf}, kInf}, {"lgamma", {1}, 0.0}, {"lgamma", {2}, 0.0}, {"lgamma", {-3}, kInf},
    {"lgamma", {-kInf}, kInf}, {"log", {1}, 0.0}, {"log2", {-0.0}, -kInf}, {"log10", {-1}, kNan}, {"log1p", {-1}, -kInf},
    {"logb", {0.0}, -kInf}, {"logb", {-kInf}, kInf}, {"modf", {-kInf}, -0.0}, {"modf", {-2}, -0.0},
    {"pow", {-0.0, -3}, -kInf}, {"pow", {-0.0, -kInf}, kInf}, {"pow", {-0.0, 0.5}, 0.0}, {"pow", {-1, kInf}, 1},
    {"pow", {1, kNan}, 1}, {"pow", {kNan, -0.0}, 1}, {"pow", {-kInf, -3}, -0.0}, {"pow", {0.5, kInf}, 0.0}, {"pow", {-2, 0.5}, kNan},
    {"pown", {kNan, 0}, 1}, {"pown", {-0.0, -3}, -kInf}, {"pown", {-0.0, 2}, 0.0}, {"pown", {-0.0, 3}, -0.0},
    {"powr", {2, -0.0}, 1}, {"powr", {-0.0, -3}, kInf}, {"powr", {-0.0, 3}, 0.0}, {"powr", {1, 5}, 1}, {"powr", {-1, 2}, kNan},
    {"powr", {0.0, 0.0}, kNan}, {"powr", {kInf, 0.0}, kNan}, {"powr", {1, kInf}, kNan}, {"powr", {1, kNan}, kNan}, {"powr", {kNan, 0.0}, kNan},
    {"remainder", {-4, 2}, -0.0}, {"remquo", {kInf, 2}, kNan}, {"rint", {-0.5}, -0.0}, {"rootn", {-0.0, -3}, -kInf},
    {"rootn", {-0.0, -2}, kInf}, {"rootn", {-0.0, 2}, 0.0}, {"rootn", {-0.0, 3}, -0.0}, {"rootn", {-2, 2}, kNan},
    {"rootn", {1, 0}, kNan}, {"round", {-0.25}, -0.0}, {"sinpi", {1}, 0.0}, {"sinpi", {-2}, -0.0}, {"tanh", {kInf}, 1},
    {"tanpi", {1}, -0.0}, {"tanpi", {-1}, 0.0}, {"tanpi", {-2}, -0.0}, {"tanpi", {0.5}, kInf}, {"tanpi", {1.5}, -kInf},
    {"tanpi", {-0.5}, -kInf}, {"tgamma", {-0.0}, -kInf}, {"tgamma", {-2}, kNan}, {"tgamma", {-kInf}, kNan},
    {"trunc", {-0.5}, -0.0}, {"divide", {-0.0, 3}, -0.0}, {"divide", {2, -0.0}, -kInf}, {"subtract", {3, 3}, 0.0},
    {"half_cos", {0.0}, 1}, {"half_log", {1}, 0.0}, {"half_powr", {1, 9}, 1}};
  for (const char* odd : {"asin", "asinh", "asinpi", "atan", "atanh", "atanpi", "cbrt", "erf", "expm1", "log1p", "sin",
                          "sinh", "sinpi", "sqrt", "tan", "tanh", "tanpi"}) {
    list.push_back({odd, {-0.0}, -0.0});
  }
  return list;
}
// clang-format on

TEST_CASE("a prescribed result is permitted, and its neighbours are not") {
  for (const Format* type : kFloatingFormats) {
    for (const auto& [name, arguments, result] : prescriptions()) {
      if (!find_function(name)->has_overload(*type)) continue;
      INFO(name << " of " << type->name << " at " << arguments[0] << ", " << arguments.back());
      const Setting setting{type};
      CHECK(setting.outcome(name, arguments, result) == Outcome::Permitted);
      for (const int step : {-1, 1}) {
        const double near =
            std::isnan(result)
                ? 0
                : type->decode(type->at_ordinal(type->ordinal(type->encode(result)) + step));
        CHECK_FALSE(setting.permits(name, arguments, near));
      }
    }
  }
}

TEST_CASE("what no text prescribes keeps its ordinary bound") {
  const Setting s;
  CHECK(s.permits("exp10", {0.0}, 1 - 0x1p-24));
  CHECK(s.permits("erfc", {0.0}, 1 + 0x1p-23));
  CHECK(s.permits("atan", {kInf}, 0x1.921fb2p0));
  CHECK(s.permits("exp", {-200}, -0.0));
  CHECK(s.permits("rsqrt", {-0.0}, kInf));
  CHECK(s.permits("nextafter", {-0.0, 0.0}, -0.0));
  CHECK(s.permits("half_divide", {-0.0, 3}, 0.0));
}

TEST_CASE("ulps are those of the unrounded truth") {
  const Setting s;
  CHECK(s.permits("cbrt", {8}, 2 + 0x1p-22));
  CHECK_FALSE(s.permits("cbrt", {8}, 2 + 0x2p-22));
  CHECK(s.permits("cbrt", {8}, 2 - 0x2p-23));
  CHECK_FALSE(s.permits("cbrt", {8}, 2 - 0x3p-23));
  // The truth exceeds 1 by 2^-1000, which decides both ends.
  const Setting d{&kDouble};
  CHECK(d.permits("exp", {0x1p-1000}, 1 + 0x3p-52));
  CHECK_FALSE(d.permits("exp", {0x1p-1000}, 1 - 0x3p-52));
  CHECK_FALSE(d.permits("exp", {-0x1p-1000}, 1 + 0x2p-52));
}

TEST_CASE("flushing excuses the four cases of 7.5.3, and no more") {
  const Setting s{&kFloat, kFlushing};
  CHECK(s.permits("multiply", {0x1p-100, 0x1p-30}, -0.0));
  CHECK(s.permits("multiply", {0x1p-130, 0x1p100}, 0.0));
  CHECK(s.permits("log", {0x1p-130}, -kInf));
  CHECK(s.permits("fma", {-0x1p-149, 0x1p127, 0.0}, -0.0));
  CHECK(s.permits("nextafter", {0.0, 1}, 0x1p-126));
  CHECK(s.permits("sin", {0x1.000002p-126}, 0.0));
  CHECK_FALSE(s.permits("fabs", {0x1p-126}, 0.0));
  CHECK_FALSE(s.permits("fma", {2, 3, -6}, -0.0));
  CHECK_FALSE(s.permits("erf", {0x1.cc7062p-116}, 0x1.03a2a4p-115));
  CHECK_FALSE(Setting{}.permits("multiply", {0x1p-100, 0x1p-30}, 0.0));
  CHECK_FALSE(Setting{&kHalf, kFlushing}.permits("multiply", {0x1p-10, 0x1p-10}, 0.0));
}

TEST_CASE("a device that truncates may do so wherever its mode could apply") {
  const Setting s{&kFloat, "-cl-fp32-correctly-rounded-divide-sqrt", truncating_device()};
  CHECK(s.permits("add", {2, 0x1.fp-23}, 2));
  CHECK_FALSE(s.permits("add", {2, 0x1p-30}, 0x1.fffffep0));
  CHECK(s.permits("divide", {2, 3}, 0x1.555554p-1));
  CHECK(Setting{&kHalf, kStrict, truncating_device()}.permits("divide", {65504, 0.25}, 65504));
  CHECK_FALSE(s.permits("ldexp", {3, -150}, 0x1p-149));
  Capabilities lying = truncating_device();
  lying.embedded = false;
  CHECK_FALSE(Setting{&kFloat, kStrict, lying}.permits("add", {2, 0x1.fp-23}, 2));
}

TEST_CASE("second and integer results") {
  const Setting second{&kFloat, kStrict, full_device(), 1};
  CHECK(second.permits("remquo", {-261, 2}, -2));
  CHECK(second.permits("remquo", {-261, 2}, -130));
  CHECK_FALSE(second.permits("remquo", {-261, 2}, 126));
  CHECK_FALSE(second.permits("remquo", {1, 0.0}, 128));
  CHECK_FALSE(second.permits("lgamma_r", {-3}, 1));
  CHECK(second.permits("lgamma_r", {-2.5}, -1));
  CHECK(second.permits("lgamma_r", {kNan}, 0));
  CHECK_FALSE(second.permits("frexp", {kInf}, 129));
  CHECK(Setting{&kFloat, kRelaxed, full_device(), 1}.permits("remquo", {3, 0x1p-140}, 127));
  CHECK(Setting{}.permits("ilogb", {0.0}, -INT_MAX));
  CHECK_FALSE(Setting{}.permits("ilogb", {kInf}, INT_MIN));
}

TEST_CASE("signalling NaNs need no support, and an unbounded mad may return anything") {
  const double signalling = kFloat.decode(0x7f800001);
  CHECK(Setting{}.permits("fmin", {signalling, 1}, kNan));
  CHECK(Setting{}.permits("pow", {1, signalling}, kNan));
  CHECK_FALSE(Setting{}.permits("fmin", {kNan, 1}, kNan));
  CHECK(Setting{&kDouble}.permits("mad", {kInf, 0.0, 2}, 2));
  CHECK_FALSE(Setting{}.permits("mad", {kInf, 0.0, 2}, 2));
}

TEST_CASE("relaxed bounds bind only for float, from OpenCL C 2.0") {
  CHECK(Setting{&kFloat, kRelaxed}.rule("cos").binds());
  CHECK_FALSE(Setting{&kDouble, kRelaxed}.rule("cos").binds());
  CHECK_FALSE(Setting{&kFloat, "-cl-fast-relaxed-math"}.rule("erf").binds());
  CHECK_FALSE(Setting{&kFloat, "-cl-std=CL3.0 -cl-finite-math-only"}.rule("cos").binds());
  const Setting s{&kFloat, kRelaxed};
  CHECK(s.outcome("cos", {0x1.921fb6p1}, 5) == Outcome::Unchecked);
  CHECK(s.outcome("divide", {0x1p63, 2}, 5) == Outcome::Unchecked);
  CHECK(s.outcome("tanh", {100}, kNan) == Outcome::Unbounded);
  CHECK(s.outcome("powr", {0.0, 0.25}, 0x1p-32) == Outcome::Unbounded);
  CHECK(s.outcome("expm1", {0x1p-60}, 0x1p-22) == Outcome::Permitted);
  CHECK(s.outcome("erf", {0.5}, 0.5205078125) == Outcome::Broken);
}

TEST_CASE("each derived form, computed in float, is permitted") {
  using Form = float (*)(float, float);
  constexpr float kPi = std::numbers::pi_v<float>;
  constexpr float kInversePi = std::numbers::inv_pi_v<float>;
  const std::map<std::string, Form> forms{
      {"acosh", [](float x, float) { return std::log(x + std::sqrt(x * x - 1)); }},
      {"asinh", [](float x, float) { return std::log(x + std::sqrt(std::fma(x, x, 1.0F))); }},
      {"acospi", [](float x, float) { return std::acos(x) * kInversePi; }},
      {"atan2",
       [](float y, float x) { return std::atan(y / x) + (x < 0 ? std::copysign(kPi, y) : 0); }},
      {"atanh",
       [](float x, float) {
         return std::fabs(x) <= 0x1p-10F ? x : 0.5F * std::log((1 + x) / (1 - x));
       }},
      {"cosh", [](float x, float) { return 0.5F * (std::exp(x) + std::exp(-x)); }},
      {"exp10", [](float x, float) { return std::exp2(x * std::log2(10.0F)); }},
      {"expm1", [](float x, float) { return std::exp(x) - 1; }},
      {"log1p", [](float x, float) { return std::log(x + 1); }},
      {"powr", [](float x, float y) { return std::exp2(y * std::log2(x)); }},
      {"tan",
       [](float x, float) { return (std::sin(x) + 0x1p-12F) * (1 / (std::cos(x) - 0x1p-12F)); }},
      {"tanh",
       [](float x, float) {
         return std::fabs(x) <= 0x1p-10F
                    ? x
                    : (std::exp(x) - std::exp(-x)) / (std::exp(x) + std::exp(-x));
       }},
      {"tanpi", [](float x, float) { return std::tan(x * kPi); }}};
  for (const auto& [name, form] : forms) {
    const Rule rule = Setting{&kFloat, kRelaxed}.rule(name);
    const Inputs inputs(*rule.function, kFloat, {3000, Catch::rngSeed(), {}});
    for (std::uint64_t i = 0; i < inputs.size(); ++i) {
      const Call call = rule.function->call(inputs.at(i), kFloat);
      const float got = form(static_cast<float>(call.x()), static_cast<float>(call.y()));
      if (judge(rule, call, got).outcome == Outcome::Broken)
        FAIL(name << " at " << std::hexfloat << call.x() << ", " << call.y());
    }
    // And the form's allowance is not so wide that anything passes.
    const Call ordinary{&kFloat, {name == "acosh" ? 1.25 : 0.25, 0.75, Call::kUnused}};
    CHECK(judge(rule, ordinary, kFloat.round(rule.function->truth(ordinary) * 1.02L)).outcome ==
          Outcome::Broken);
  }
}

}  // namespace
}  // namespace clgauge::test
