// The function table. Bounds are those of OpenCL C 3.1, 7.4; the ones for double on the embedded
// profile come from the SPIR-V environment specification, since OpenCL C has no such table.
#include <algorithm>
#include <numbers>
#include <vector>

#include "reference/derived.hpp"
#include "reference/edges.hpp"
#include "reference/function.hpp"
#include "reference/rows/rows.hpp"
#include "reference/truth.hpp"

namespace clgauge {
namespace {

using truth::of;
using enum Shape;

constexpr Slot kAnInt{.format = &kInt};
constexpr Signature kUnary{1};
constexpr Signature kBinary{2};
constexpr Signature kTernary{3};
constexpr Signature kWithInteger{2, {{{}, kAnInt}}};
constexpr Signature kUnaryToInteger{1, {}, kAnInt};
constexpr Signature kBinaryToInteger{2, {}, kAnInt};
constexpr Signature kFromNanCode{1, {{{Slot::Kind::Unsigned}}}};

constexpr ProfileBounds in_both_profiles(Bound::Kind kind) { return {{kind}, {kind}}; }
constexpr ProfileBounds in_ulps(double full, double embedded) {
  return {{Bound::Kind::Ulps, full}, {Bound::Kind::Ulps, embedded}};
}

// Float and double share their bounds.
constexpr Bounds ulps(double full, double embedded, double half_full, double half_embedded) {
  return {in_ulps(full, embedded), in_ulps(full, embedded), in_ulps(half_full, half_embedded)};
}

constexpr Bounds for_all_types(Bound::Kind kind) {
  return {in_both_profiles(kind), in_both_profiles(kind), in_both_profiles(kind)};
}

constexpr Bounds kCorrect = for_all_types(Bound::Kind::CorrectlyRounded);
constexpr Bounds kExact = for_all_types(Bound::Kind::Exact);
constexpr Bounds kUnbounded = for_all_types(Bound::Kind::None);
constexpr Bounds kDivision{
    in_ulps(2.5, 3), {kCorrect.single.full, {Bound::Kind::Ulps, 3}}, in_ulps(1, 1)};
constexpr Bounds kSqrt{
    in_ulps(3, 4), {kCorrect.single.full, {Bound::Kind::Ulps, 4}}, in_ulps(1.5, 1.5)};
constexpr Bounds kMad{{kCorrect.single.full, kUnbounded.single.embedded},
                      kUnbounded.double_precision,
                      kUnbounded.half};

// Only float on the full profile has one.
constexpr Bounds absolutely(double error) {
  return {{{Bound::Kind::Ulps, 0, error}, kUnbounded.single.embedded},
          kUnbounded.double_precision,
          kUnbounded.half};
}

constexpr Interval kWithinPi{0, std::numbers::pi};
constexpr Relaxed kRelaxedInverseTrig{.ulps = 4096};
constexpr Relaxed kRelaxedTrig{.absolute = 0x1p-11, .magnitudes = kWithinPi};
constexpr Relaxed kRelaxedTrigPi{.absolute = 0x1p-11, .magnitudes = {0, 1}};
constexpr Relaxed kRelaxedExp{.ulps = 3, .embedded_ulps = 4, .ulps_per_x = 2};
constexpr Relaxed kRelaxedLog{
    .ulps = 3, .embedded_ulps = 4, .absolute = 0x1p-21, .absolute_on = {0.5, 2}};

constexpr Relaxed relaxed_division(double limit) {
  return {.ulps = 2.5, .embedded_ulps = 3, .magnitudes = {1 / limit, limit}};
}

constexpr Relaxed derived_as(derived::Form* form, Interval magnitudes = {0, kInfinity}) {
  return {.ulps = 8192, .magnitudes = magnitudes, .derived = form};
}

using Everyday = std::array<Interval, kMaxArity>;
constexpr Everyday between(double low, double high) { return {{{low, high}}}; }
constexpr Everyday kUnit = between(-1, 1);
constexpr Everyday kAngles = between(-3.14, 3.14);
constexpr Everyday kPositive = between(0.1, 20);
constexpr Everyday kModest = between(-4, 4);
constexpr Everyday kPowers{{{0.1, 4}, {-4, 4}}};

// clang-format off
std::vector<Function> operators() {
  using namespace prescribed;
  return {
    {.name = "add", .signature = kBinary, .bounds = kCorrect, .truth = of<mpfr_add>, .shape = Monotonic,
     .family = Family::Arithmetic, .mode_following = ModeFollowing::Always, .expression = "x + y"},
    {.name = "subtract", .signature = kBinary, .bounds = kCorrect, .truth = of<mpfr_sub>, .shape = Monotonic,
     .family = Family::Arithmetic, .mode_following = ModeFollowing::Always, .expression = "x - y"},
    {.name = "multiply", .signature = kBinary, .bounds = kCorrect, .truth = of<mpfr_mul>, .shape = Monotonic,
     .family = Family::Arithmetic, .mode_following = ModeFollowing::Always, .expression = "x * y",
     .tries_unsuffixed_literal = true},
    {.name = "divide", .signature = kBinary, .bounds = kDivision, .truth = of<mpfr_div>, .shape = Monotonic,
     .prescribed = at_any_zero_or_infinity, .relaxed = relaxed_division(0x1p62), .family = Family::Division,
     .mode_following = ModeFollowing::Perhaps, .correctly_rounded_by_option = true, .expression = "x / y"},
    {.name = "reciprocal", .signature = kUnary, .bounds = kDivision, .truth = truth::reciprocal, .shape = Monotonic,
     .prescribed = at_zero_or_infinity, .relaxed = relaxed_division(0x1p126), .family = Family::Division,
     .mode_following = ModeFollowing::Perhaps, .correctly_rounded_by_option = true, .expression = "1 / x"},
  };
}

std::vector<Function> math_functions() {
  using namespace prescribed;
  return {
    // name, signature, bounds, truth, shape, prescribed results, everyday arguments, relaxed bound
    {"acos", kUnary, ulps(4, 4, 2, 3), of<mpfr_acos>, Monotonic, at_one, kUnit, kRelaxedInverseTrig},
    {"acosh", kUnary, ulps(4, 4, 2, 3), of<mpfr_acosh>, Monotonic, at_one_or_infinity, between(1, 20), derived_as(derived::acosh)},
    {"acospi", kUnary, ulps(5, 5, 2, 3), of<mpfr_acospi>, Monotonic, at_one, kUnit, derived_as(derived::acospi)},
    {"asin", kUnary, ulps(4, 4, 2, 3), of<mpfr_asin>, Monotonic, at_zero, kUnit, kRelaxedInverseTrig},
    {"asinh", kUnary, ulps(4, 4, 2, 3), of<mpfr_asinh>, Monotonic, at_zero_or_infinity, kModest, derived_as(derived::asinh)},
    {"asinpi", kUnary, ulps(5, 5, 2, 3), of<mpfr_asinpi>, Monotonic, at_zero, kUnit, derived_as(derived::asinpi)},
    {"atan", kUnary, ulps(5, 5, 2, 3), of<mpfr_atan>, Monotonic, at_zero, kModest, kRelaxedInverseTrig},
    {.name = "atan2", .signature = kBinary, .bounds = ulps(6, 6, 2, 3), .truth = of<mpfr_atan2>, .shape = Monotonic,
     .prescribed = prescribed::atan2, .relaxed = derived_as(derived::atan2)},
    {.name = "atan2pi", .signature = kBinary, .bounds = ulps(6, 6, 2, 3), .truth = of<mpfr_atan2pi>, .shape = Monotonic,
     .prescribed = at_any_zero_or_infinity, .relaxed = derived_as(derived::atan2pi)},
    {"atanh", kUnary, ulps(5, 5, 2, 3), of<mpfr_atanh>, Monotonic, prescribed::atanh, between(-0.99, 0.99), derived_as(derived::atanh)},
    {"atanpi", kUnary, ulps(5, 5, 2, 3), of<mpfr_atanpi>, Monotonic, at_zero_or_infinity, kModest, derived_as(derived::atanpi)},
    {"cbrt", kUnary, ulps(2, 4, 2, 2), of<mpfr_cbrt>, Monotonic, at_zero_or_infinity, between(-30, 30), derived_as(derived::cbrt)},
    {"ceil", kUnary, kCorrect, of<mpfr_rint_ceil>, Monotonic},
    {.name = "copysign", .signature = kBinary, .bounds = kExact, .truth = of<mpfr_copysign>, .shape = Monotonic, .reads_nan_bits = true},
    {.name = "cos", .signature = kUnary, .bounds = ulps(4, 4, 2, 2), .truth = of<mpfr_cos>, .shape = Wave,
     .prescribed = at_zero, .everyday = kAngles, .relaxed = kRelaxedTrig, .periodic_in_pi = true},
    {"cosh", kUnary, ulps(4, 4, 2, 3), of<mpfr_cosh>, Monotonic, at_zero_or_infinity, kModest, derived_as(derived::cosh, {0, 88})},
    {"cospi", kUnary, ulps(4, 4, 2, 2), of<mpfr_cospi>, Wave, prescribed::cospi, kUnit, kRelaxedTrigPi},
    {"erf", kUnary, ulps(16, 16, 4, 4), of<mpfr_erf>, Monotonic, at_zero_or_infinity, between(-2, 2)},
    {"erfc", kUnary, ulps(16, 16, 4, 4), of<mpfr_erfc>, Monotonic, at_infinity, between(-2, 2)},
    {"exp", kUnary, ulps(3, 4, 2, 3), of<mpfr_exp>, Monotonic, at_zero_or_infinity, kModest, kRelaxedExp},
    {"exp10", kUnary, ulps(3, 4, 2, 3), of<mpfr_exp10>, Monotonic, at_infinity, between(-2, 4), derived_as(derived::exp10)},
    {"exp2", kUnary, ulps(3, 4, 2, 3), of<mpfr_exp2>, Monotonic, at_zero_or_infinity, kModest, kRelaxedExp},
    {"expm1", kUnary, ulps(3, 4, 2, 3), of<mpfr_expm1>, Monotonic, at_zero_or_infinity, kModest, derived_as(derived::expm1)},
    {"fabs", kUnary, kExact, of<mpfr_abs>, Monotonic},
    {.name = "fdim", .signature = kBinary, .bounds = kCorrect, .truth = of<mpfr_dim>, .shape = Monotonic,
     .mode_following = ModeFollowing::InFloat},
    {"floor", kUnary, kCorrect, of<mpfr_rint_floor>, Monotonic},
    {.name = "fma", .signature = kTernary, .bounds = kCorrect, .truth = of<mpfr_fma>, .shape = Monotonic,
     .mode_following = ModeFollowing::Always},
    {.name = "fmax", .signature = kBinary, .bounds = kExact, .truth = of<mpfr_max>, .shape = Monotonic, .special = special::either_zero},
    {.name = "fmin", .signature = kBinary, .bounds = kExact, .truth = of<mpfr_min>, .shape = Monotonic, .special = special::either_zero},
    {"fmod", kBinary, kExact, of<mpfr_fmod>, Modulus},
    {.name = "fract", .signature = kUnary, .bounds = kCorrect, .truth = truth::fract, .shape = Sawtooth,
     .prescribed = at_zero_or_infinity, .mode_following = ModeFollowing::InFloat, .second = "floor"},
    {.name = "frexp", .signature = kUnary, .bounds = kExact, .truth = truth::frexp_fraction, .shape = Sawtooth,
     .prescribed = at_zero_or_infinity, .second = "frexp's exponent"},
    {.name = "frexp's exponent", .signature = kUnaryToInteger, .bounds = kExact, .truth = truth::frexp_exponent, .shape = Monotonic,
     .prescribed = at_zero_or_infinity, .family = Family::Part},
    {"hypot", kBinary, ulps(4, 4, 2, 3), of<mpfr_hypot>, Monotonic, at_any_zero_or_infinity},
    {.name = "ilogb", .signature = kUnaryToInteger, .bounds = kExact, .truth = truth::ilogb, .shape = Monotonic, .special = special::ilogb,
     .uses_ilogb_macros = true, .rule = "the compiler's own FP_ILOGB0 or FP_ILOGBNAN (OpenCL C 6.15.2.1)"},
    {"ldexp", kWithInteger, kCorrect, of<mpfr_mul_2si>, Monotonic},
    {"lgamma", kUnary, kUnbounded, truth::lgamma, Gamma, prescribed::lgamma, kPositive},
    {.name = "lgamma_r", .signature = kUnary, .bounds = kUnbounded, .truth = truth::lgamma, .shape = Gamma,
     .prescribed = prescribed::lgamma, .everyday = kPositive, .operation = "lgamma", .second = "lgamma_r's sign"},
    {.name = "lgamma_r's sign", .signature = kUnaryToInteger, .bounds = kExact, .truth = truth::lgamma_sign, .shape = Gamma,
     .prescribed = at_gamma_poles, .special = special::lgamma_sign, .family = Family::Part, .returns_a_sign = true},
    {"log", kUnary, ulps(3, 4, 2, 3), of<mpfr_log>, Monotonic, prescribed::log, kPositive, kRelaxedLog},
    {"log10", kUnary, ulps(3, 4, 2, 3), of<mpfr_log10>, Monotonic, prescribed::log, kPositive, kRelaxedLog},
    {"log1p", kUnary, ulps(2, 4, 2, 3), of<mpfr_log1p>, Monotonic, prescribed::log1p, between(-0.9, 10), derived_as(derived::log1p)},
    {"log2", kUnary, ulps(3, 4, 2, 3), of<mpfr_log2>, Monotonic, prescribed::log, kPositive, kRelaxedLog},
    {"logb", kUnary, kExact, truth::logb, Monotonic, at_zero_or_infinity},
    {.name = "mad", .signature = kTernary, .bounds = kMad, .truth = of<mpfr_fma>, .shape = Monotonic, .special = special::mad,
     .operation = "fma", .may_round_twice = true},
    {.name = "maxmag", .signature = kBinary, .bounds = kExact, .truth = truth::maxmag, .shape = EitherArgument, .special = special::either_zero, .since = 11},
    {.name = "minmag", .signature = kBinary, .bounds = kExact, .truth = truth::minmag, .shape = EitherArgument, .special = special::either_zero, .since = 11},
    {.name = "modf", .signature = kUnary, .bounds = kExact, .truth = truth::modf_fraction, .shape = Sawtooth,
     .prescribed = at_integers, .second = "trunc"},
    {.name = "nan", .signature = kFromNanCode, .bounds = kExact, .truth = truth::nan, .shape = Monotonic, .rule = "a NaN (OpenCL C 6.15.2)"},
    {.name = "nextafter", .signature = kBinary, .bounds = kExact, .truth = truth::nextafter, .shape = Neighbour, .special = special::nextafter},
    {"pow", kBinary, ulps(16, 16, 4, 5), of<mpfr_pow>, Power, prescribed::pow, kPowers, derived_as(derived::pow)},
    {"pown", kWithInteger, ulps(16, 16, 4, 5), of<mpfr_pow_si>, Monotonic, prescribed::pown, kPowers, derived_as(derived::pown)},
    {"powr", kBinary, ulps(16, 16, 4, 5), truth::powr, Monotonic, prescribed::powr, kPowers, derived_as(derived::pown)},
    {"remainder", kBinary, kExact, of<mpfr_remainder>, Remainder},
    {.name = "remquo", .signature = kBinary, .bounds = kExact, .truth = of<mpfr_remainder>, .shape = Remainder,
     .operation = "remainder", .second = "remquo's quotient"},
    {.name = "remquo's quotient", .signature = kBinaryToInteger, .bounds = kExact, .truth = truth::remquo_quotient, .shape = Unknown,
     .prescribed = remquo_quotient, .special = special::remquo_quotient, .family = Family::Part},
    {"rint", kUnary, kCorrect, of<mpfr_rint_roundeven>, Monotonic},
    {"rootn", kWithInteger, ulps(16, 16, 4, 5), of<mpfr_rootn_si>, Monotonic, at_zero, {{{0.1, 20}, {1, 6}}}, derived_as(derived::rootn)},
    {"round", kUnary, kCorrect, of<mpfr_rint_round>, Monotonic},
    {.name = "rsqrt", .signature = kUnary, .bounds = ulps(2, 4, 1, 1), .truth = truth::rsqrt, .shape = Monotonic,
     .everyday = kPositive, .special = special::rsqrt},
    {.name = "sin", .signature = kUnary, .bounds = ulps(4, 4, 2, 2), .truth = of<mpfr_sin>, .shape = Wave,
     .prescribed = at_zero, .everyday = kAngles, .relaxed = kRelaxedTrig, .periodic_in_pi = true},
    {.name = "sincos", .signature = kUnary, .bounds = ulps(4, 4, 2, 2), .truth = of<mpfr_sin>, .shape = Wave,
     .prescribed = at_zero, .everyday = kAngles, .relaxed = kRelaxedTrig, .periodic_in_pi = true,
     .operation = "sin", .second = "cos"},
    {"sinh", kUnary, ulps(4, 4, 2, 3), of<mpfr_sinh>, Monotonic, at_zero_or_infinity, kModest, derived_as(derived::sinh, {0, 88})},
    {"sinpi", kUnary, ulps(4, 4, 2, 2), of<mpfr_sinpi>, Wave, at_integers, kUnit, kRelaxedTrigPi},
    {.name = "sqrt", .signature = kUnary, .bounds = kSqrt, .truth = of<mpfr_sqrt>, .shape = Monotonic,
     .prescribed = at_zero_or_infinity, .everyday = kPositive, .mode_following = ModeFollowing::Perhaps,
     .correctly_rounded_by_option = true},
    // Its derived form inherits the domain of sin and cos, so beyond pi no driver is bound.
    {.name = "tan", .signature = kUnary, .bounds = ulps(5, 5, 2.5, 3), .truth = of<mpfr_tan>, .shape = Tangent, .prescribed = at_zero,
     .everyday = between(-1.5, 1.5), .relaxed = derived_as(derived::tan, kWithinPi), .periodic_in_pi = true},
    {"tanh", kUnary, ulps(5, 5, 2, 3), of<mpfr_tanh>, Monotonic, at_zero_or_infinity, between(-3, 3), derived_as(derived::tanh)},
    {"tanpi", kUnary, ulps(6, 6, 2, 3), of<mpfr_tanpi>, Tangent, prescribed::tanpi, between(-0.48, 0.48), derived_as(derived::tanpi, {0, 1})},
    {.name = "tgamma", .signature = kUnary, .bounds = ulps(16, 16, 4, 4), .truth = of<mpfr_gamma>, .shape = Gamma,
     .prescribed = at_zero_or_infinity, .everyday = between(0.1, 8), .has_poles = true},
    {"trunc", kUnary, kCorrect, of<mpfr_rint_trunc>, Monotonic},
  };
}

std::vector<Function> common_functions() {
  constexpr Family kCommon = Family::Common;
  return {
    {.name = "degrees", .signature = kUnary, .bounds = ulps(2, 2, 2, 2), .truth = truth::degrees, .shape = Monotonic, .family = kCommon},
    {.name = "radians", .signature = kUnary, .bounds = ulps(2, 2, 2, 2), .truth = truth::radians, .shape = Monotonic,
     .everyday = between(-360, 360), .family = kCommon},
    {.name = "sign", .signature = kUnary, .bounds = kExact, .truth = truth::sign, .shape = Monotonic, .special = special::sign, .family = kCommon},
    {.name = "step", .signature = kBinary, .bounds = kExact, .truth = truth::step, .shape = Monotonic, .family = kCommon},
    {.name = "clamp", .signature = kTernary, .bounds = kExact, .truth = truth::clamp, .shape = Monotonic, .everyday = kClampedEveryday,
     .special = special::clamp, .family = kCommon, .domain = defined::clamp},
    {.name = "max", .signature = kBinary, .bounds = kExact, .truth = of<mpfr_max>, .shape = Monotonic, .special = special::either_zero,
     .family = kCommon, .domain = defined::min_or_max, .is_customary_outside_domain = true},
    {.name = "min", .signature = kBinary, .bounds = kExact, .truth = of<mpfr_min>, .shape = Monotonic, .special = special::either_zero,
     .family = kCommon, .domain = defined::min_or_max, .is_customary_outside_domain = true},
    {.name = "mix", .signature = kTernary, .bounds = absolutely(1e-3), .truth = truth::mix, .shape = Monotonic, .everyday = {{{0, 1}, {0, 1}, {0, 1}}},
     .family = kCommon, .domain = defined::mix, .formula_error = defined::mix_formula_error, .is_customary_outside_domain = true},
    {.name = "smoothstep", .signature = kTernary, .bounds = absolutely(1e-5), .truth = truth::smoothstep, .shape = Monotonic,
     .everyday = {{{-4, 0}, {1, 4}, {-4, 4}}}, .family = kCommon, .domain = defined::smoothstep},
  };
}
// clang-format on

void fill_in_defaults(Function& row) {
  if (row.expression.empty())
    row.expression = plain_call(row.name, row.arity(), !row.second.empty());
  if (row.operation.empty()) row.operation = row.name;
  if (row.truth != nullptr) row.types = {kFloatingFormats.begin(), kFloatingFormats.end()};
  if (row.truth == nullptr) row.mode_following = ModeFollowing::Perhaps;
}

Function with_scalar_operands(Function row, std::string_view operands) {
  row.name += ".scalar";
  row.narrowest = 2;
  for (const char operand : operands) row.signature.operands.at(operand - 'x').scalar = true;
  return row;
}

// Rows of one name are neighbours, as those of `divide` for floats and for integers are.
void add_row(std::vector<Function>& rows, Function row) {
  fill_in_defaults(row);
  const auto namesake = std::ranges::find(rows, row.name, &Function::name);
  rows.insert(namesake == rows.end() ? namesake : namesake + 1, std::move(row));
}

// native_ functions keep the plain function's float bounds, but only as a yardstick.
Function reduced_accuracy(Function row, Family family) {
  const bool half = family == Family::Half;
  row.name = (half ? "half_" : "native_") + (row.name == "reciprocal" ? "recip" : row.name);
  row.expression = plain_call(row.name, row.arity());
  // They are not the operator, and C99 F.9 has no function of their name.
  if (row.family == Family::Division) row.prescribed = nullptr;
  row.family = family;
  row.correctly_rounded_by_option = false;
  row.types = {&kFloat};
  row.is_undefined_below_zero = row.operation == "powr";
  if (half) {
    row.bounds.single = in_ulps(8192, 8192);
    row.relaxed.reset();
    if (row.periodic_in_pi) row.largest_argument = 0x1p16;
  }
  return row;
}

std::vector<Function> all_rows() {
  std::vector<Function> rows = operators();
  std::ranges::move(math_functions(), std::back_inserter(rows));
  std::ranges::for_each(rows, fill_in_defaults);
  const auto row = [&](std::string_view name) {
    return *std::ranges::find(rows, name, &Function::name);
  };
  for (const char* name : {"fmax", "fmin", "ldexp"})
    rows.push_back(with_scalar_operands(row(name), "y"));
  for (const Family family : {Family::Half, Family::Native}) {
    for (const char* name : {"cos", "divide", "exp", "exp10", "exp2", "log", "log10", "log2",
                             "powr", "reciprocal", "rsqrt", "sin", "sqrt", "tan"}) {
      rows.push_back(reduced_accuracy(row(name), family));
    }
  }
  for (const auto family : {common_functions, geometric_rows, relational_rows, integer_rows,
                            conversion_rows, constant_rows}) {
    for (Function& each : family()) add_row(rows, std::move(each));
  }
  for (const auto& [name, operands] : {std::pair{"clamp", "yz"},
                                       {"max", "y"},
                                       {"min", "y"},
                                       {"mix", "z"},
                                       {"smoothstep", "xy"},
                                       {"step", "x"},
                                       {"shift_left", "y"},
                                       {"shift_right", "y"}}) {
    for (std::size_t i = 0, count = rows.size(); i < count; ++i) {
      if (rows[i].name == name) rows.push_back(with_scalar_operands(rows[i], operands));
    }
  }
  return rows;
}

}  // namespace

std::span<const Function> function_table() {
  static const std::vector<Function> rows = all_rows();
  return rows;
}

}  // namespace clgauge
