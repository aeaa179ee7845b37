// An approximation of each operation of the function table, in a type wider than the judged one.
#pragma once

#include <climits>
#include <numbers>
#include <string_view>

#include "reference/screen/columns.hpp"
#include "reference/screen/lanes.hpp"

namespace clgauge::screen {

template <class V>
struct Approximations {
  using Number = Lanes<V>::Number;
  static constexpr Number kPi = std::numbers::pi_v<Number>;

  struct In {
    V x;
    V y;
    V z;
    const Format& type;
  };

  struct Row {
    std::string_view operation;
    Accuracy accuracy;
    V (*value)(const In&);
  };

  static V all(Number value) { return Lanes<V>::all(value); }
  static auto is_nan(V x) { return !(fabs(x) <= kInfinity); }
  static auto is_regular(V x) { return fabs(x) < kInfinity && x != 0; }
  static auto is_odd(V n) { return rint(n / 2) * 2 != n; }

  static V fmax(V x, V y) { return x < y || is_nan(x) ? y : x; }
  static V fmin(V x, V y) { return y < x || is_nan(x) ? y : x; }

  // Reduced exactly, so zeros and poles are exact and have the prescribed signs.
  static V sinpi(V x) {
    const V whole = rint(x);
    const V sine = sin((x - whole) * kPi);
    return x == whole && fabs(x) < kInfinity ? copysign(all(0), x) : is_odd(whole) ? -sine : sine;
  }

  static V cospi(V x) {
    const V whole = rint(x);
    const V cosine = sin((0.5 - fabs(x - whole)) * kPi);
    return is_odd(whole) ? 0 - cosine : cosine;
  }

  static V modf_fraction(V x) { return copysign(fabs(x) == kInfinity ? all(0) : x - trunc(x), x); }

  static V fract(const In& a) {
    const V largest = all(1 - 1 / static_cast<Number>(Bits{1} << a.type.precision));
    return is_regular(a.x) ? fmin(odd_sum(a.x, -floor(a.x)), largest) : modf_fraction(a.x);
  }

  static V frexp_exponent(V x) { return is_regular(x) ? logb(x) + 1 : all(0); }

  // Beyond this limit every result has long overflowed or vanished, yet V still holds it.
  static V ldexp(const In& a) {
    const V limit = all(4 * a.type.max_exponent);
    return a.x * power_of_two(fmin(fmax(a.y, -limit), limit));
  }

  static V lgamma_sign(V x) {
    const V whole = floor(x);
    return x <= 0 ? (x == whole ? all(0) : is_odd(whole) ? all(-1) : all(1)) : all(1);
  }

  static V nextafter(const In& a) {
    const V magnitude = fmin(fabs(a.x), all(a.type.max_finite));
    const auto outward = (a.y > a.x) == (a.x > 0);
    const V below = magnitude * (1 - 1 / static_cast<Number>(Bits{1} << a.type.precision));
    const V binade = power_of_two(logb(fmax(outward ? magnitude : below, all(a.type.min_normal))));
    const V gap = binade / static_cast<Number>(Bits{1} << (a.type.precision - 1));
    const V next = outward ? magnitude + gap : fabs(a.x) == kInfinity ? magnitude : magnitude - gap;
    const V stepped = a.x == 0 ? copysign(gap, a.y) : copysign(next, a.x);
    const V held = fabs(stepped) > a.type.max_finite ? copysign(all(kInfinity), a.x) : stepped;
    return is_nan(a.x) || is_nan(a.y) ? all(kNan) : a.x == a.y ? a.y : held;
  }

  static V remquo_quotient(const In& a) {
    const V divisor = fabs(a.y);
    const V reduced = fmod(fabs(a.x), divisor * 128);
    const V quotient = rint((reduced - remainder(reduced, divisor)) / divisor);
    return quotient < 128 ? copysign(quotient, a.x * a.y) : all(0);
  }

  // Its error grows with the result's exponent, which a float's small range keeps in bounds.
  static V pow(V x, V y) {
    if constexpr (std::is_same_v<V, Real>) {
      return std::pow(x, y);
    } else {
      // Far beyond a float's range, yet short of a double's, where arithmetic is slow.
      const V limit = all(512);
      const V exponent = y == 0 || fabs(x) == 1 ? all(0) : y * log2(fabs(x));
      const V held = exp2(fabs(exponent) > limit ? copysign(limit, exponent) : exponent);
      const V magnitude = fabs(exponent) == kInfinity ? fmax(exponent, all(0)) : held;
      const auto undefined = x < 0 && x > -kInfinity && rint(y) != y;
      return undefined ? all(kNan) : rint(y) == y && is_odd(y) ? copysign(magnitude, x) : magnitude;
    }
  }

  // A Newton step removes the error that rounding 1/n causes.
  static V rootn(const In& a) {
    const V magnitude = fabs(a.x);
    const V rough = pow(magnitude, 1 / a.y);
    const V root =
        is_regular(a.x) ? rough + rough * (magnitude / pow(rough, a.y) - 1) / a.y : rough;
    return is_odd(a.y) ? copysign(root, a.x) : a.x < 0 || a.y == 0 ? all(kNan) : root;
  }

  static V powr(const In& a) {
    const auto undefined = !(a.x >= 0) || is_nan(a.y) || (a.y == 0 && !is_regular(a.x)) ||
                           (a.x == 1 && fabs(a.y) == kInfinity);
    return undefined ? all(kNan) : pow(fabs(a.x), a.y);
  }

  static V gamma_or(V x, V at_poles, V elsewhere) {
    return x < 0 && x == floor(x) ? at_poles : elsewhere;
  }

  // clang-format off
  static constexpr auto kRows = std::to_array<Row>({
    {"acos", Accuracy::Library, [](const In& a) { return acos(a.x); }},
    {"acosh", Accuracy::Library, [](const In& a) { return acosh(a.x); }},
    {"acospi", Accuracy::Library, [](const In& a) { return acos(a.x) / kPi; }},
    {"add", Accuracy::Exact, [](const In& a) { return odd_sum(a.x, a.y); }},
    {"asin", Accuracy::Library, [](const In& a) { return asin(a.x); }},
    {"asinh", Accuracy::Library, [](const In& a) { return asinh(a.x); }},
    {"asinpi", Accuracy::Library, [](const In& a) { return asin(a.x) / kPi; }},
    {"atan", Accuracy::Library, [](const In& a) { return atan(a.x); }},
    {"atan2", Accuracy::Library, [](const In& a) { return atan2(a.x, a.y); }},
    {"atan2pi", Accuracy::Library, [](const In& a) { return atan2(a.x, a.y) / kPi; }},
    {"atanh", Accuracy::Library, [](const In& a) { return atanh(a.x); }},
    {"atanpi", Accuracy::Library, [](const In& a) { return atan(a.x) / kPi; }},
    {"cbrt", Accuracy::Library, [](const In& a) { return cbrt(a.x); }},
    {"ceil", Accuracy::Exact, [](const In& a) { return ceil(a.x); }},
    {"copysign", Accuracy::Exact, [](const In& a) { return copysign(a.x, a.y); }},
    {"cos", Accuracy::Library, [](const In& a) { return cos(a.x); }},
    {"cosh", Accuracy::Library, [](const In& a) { return cosh(a.x); }},
    {"cospi", Accuracy::Library, [](const In& a) { return cospi(a.x); }},
    {"degrees", Accuracy::Library, [](const In& a) { return a.x * (180 / kPi); }},
    {"divide", Accuracy::Rounded, [](const In& a) { return a.x / a.y; }},
    {"erf", Accuracy::Library, [](const In& a) { return erf(a.x); }},
    {"erfc", Accuracy::Library, [](const In& a) { return erfc(a.x); }},
    {"exp", Accuracy::Library, [](const In& a) { return exp(a.x); }},
    {"exp10", Accuracy::Library, [](const In& a) { return exp10(a.x); }},
    {"exp2", Accuracy::Library, [](const In& a) { return exp2(a.x); }},
    {"expm1", Accuracy::Library, [](const In& a) { return expm1(a.x); }},
    {"fabs", Accuracy::Exact, [](const In& a) { return fabs(a.x); }},
    {"fdim", Accuracy::Exact, [](const In& a) { return a.x <= a.y ? all(0) : odd_sum(a.x, -a.y); }},
    {"floor", Accuracy::Exact, [](const In& a) { return floor(a.x); }},
    {"fma", Accuracy::Rounded, [](const In& a) { return fma(a.x, a.y, a.z); }},
    {"fmax", Accuracy::Exact, [](const In& a) { return fmax(a.x, a.y); }},
    {"fmin", Accuracy::Exact, [](const In& a) { return fmin(a.x, a.y); }},
    {"fmod", Accuracy::Exact, [](const In& a) { return fmod(a.x, a.y); }},
    {"fract", Accuracy::Exact, fract},
    {"frexp", Accuracy::Exact, [](const In& a) { return a.x * power_of_two(-frexp_exponent(a.x)); }},
    {"frexp's exponent", Accuracy::Exact, [](const In& a) { return frexp_exponent(a.x); }},
    {"hypot", Accuracy::Library, [](const In& a) { return hypot(a.x, a.y); }},
    {"ilogb", Accuracy::Exact, [](const In& a) { return fmax(fmin(logb(a.x), all(INT_MAX)), all(INT_MIN)); }},
    {"ldexp", Accuracy::Exact, ldexp},
    {"lgamma", Accuracy::Library, [](const In& a) { return gamma_or(a.x, all(kInfinity), lgamma(a.x)); }},
    {"lgamma_r's sign", Accuracy::Exact, [](const In& a) { return lgamma_sign(a.x); }},
    {"log", Accuracy::Library, [](const In& a) { return log(a.x); }},
    {"log10", Accuracy::Library, [](const In& a) { return log10(a.x); }},
    {"log1p", Accuracy::Library, [](const In& a) { return log1p(a.x); }},
    {"log2", Accuracy::Library, [](const In& a) { return log2(a.x); }},
    {"logb", Accuracy::Exact, [](const In& a) { return logb(a.x); }},
    {"maxmag", Accuracy::Exact, [](const In& a) { return fabs(a.x) > fabs(a.y) ? a.x : fabs(a.y) > fabs(a.x) ? a.y : fmax(a.x, a.y); }},
    {"minmag", Accuracy::Exact, [](const In& a) { return fabs(a.x) < fabs(a.y) ? a.x : fabs(a.y) < fabs(a.x) ? a.y : fmin(a.x, a.y); }},
    {"modf", Accuracy::Exact, [](const In& a) { return modf_fraction(a.x); }},
    {"multiply", Accuracy::Rounded, [](const In& a) { return a.x * a.y; }},
    {"nan", Accuracy::Exact, [](const In&) { return all(kNan); }},
    {"nextafter", Accuracy::Exact, nextafter},
    {"pow", Accuracy::Power, [](const In& a) { return pow(a.x, a.y); }},
    {"pown", Accuracy::Power, [](const In& a) { return pow(a.x, a.y); }},
    {"powr", Accuracy::Power, powr},
    {"radians", Accuracy::Library, [](const In& a) { return a.x * (kPi / 180); }},
    {"reciprocal", Accuracy::Rounded, [](const In& a) { return 1 / a.x; }},
    {"remainder", Accuracy::Exact, [](const In& a) { return remainder(a.x, a.y); }},
    {"remquo's quotient", Accuracy::Exact, remquo_quotient},
    {"rint", Accuracy::Exact, [](const In& a) { return rint(a.x); }},
    {"rootn", Accuracy::Power, rootn},
    {"round", Accuracy::Exact, [](const In& a) { return round(a.x); }},
    {"rsqrt", Accuracy::Library, [](const In& a) { return 1 / sqrt(a.x); }},
    {"sign", Accuracy::Exact, [](const In& a) { return is_nan(a.x) ? all(0) : a.x == 0 ? a.x : copysign(all(1), a.x); }},
    {"sin", Accuracy::Library, [](const In& a) { return sin(a.x); }},
    {"sinh", Accuracy::Library, [](const In& a) { return sinh(a.x); }},
    {"sinpi", Accuracy::Library, [](const In& a) { return sinpi(a.x); }},
    {"sqrt", Accuracy::Rounded, [](const In& a) { return sqrt(a.x); }},
    {"step", Accuracy::Exact, [](const In& a) { return a.y < a.x ? all(0) : all(1); }},
    {"subtract", Accuracy::Exact, [](const In& a) { return odd_sum(a.x, -a.y); }},
    {"tan", Accuracy::Library, [](const In& a) { return tan(a.x); }},
    {"tanh", Accuracy::Library, [](const In& a) { return tanh(a.x); }},
    {"tanpi", Accuracy::Library, [](const In& a) { return sinpi(a.x) / cospi(a.x); }},
    {"tgamma", Accuracy::Library, [](const In& a) { return gamma_or(a.x, all(kNan), tgamma(a.x)); }},
    {"trunc", Accuracy::Exact, [](const In& a) { return trunc(a.x); }},
  });
  // clang-format on
};

}  // namespace clgauge::screen
