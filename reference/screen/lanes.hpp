// The screen is written once, for a type `V` that is one number or a vector of them. These are its
// primitives for one number, from the C library; vector_lanes.hpp overloads them for vectors.
#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>

#include "reference/real.hpp"

namespace clgauge::screen {

template <class V>
struct Lanes {
  using Number = V;
  static constexpr std::size_t kCount = 1;
  static V all(Number value) { return value; }
  template <class Stored>
  static V load(const Stored* from) {
    return *from;
  }
  static void store(Number* to, V value) { *to = value; }
  static bool mask(std::uint64_t bits) { return (bits & 1U) != 0; }
  static std::uint64_t bits(bool mask) { return mask ? 1 : 0; }
};

using std::acos, std::acosh, std::asin, std::asinh, std::atan, std::atan2, std::atanh, std::cbrt,
    std::ceil, std::copysign, std::cos, std::cosh, std::erf, std::erfc, std::exp, std::exp2,
    std::expm1, std::fabs, std::floor, std::fma, std::hypot, std::log, std::log10, std::log1p,
    std::log2, std::logb, std::rint, std::round, std::sin, std::sinh, std::sqrt, std::tan,
    std::tanh, std::tgamma, std::trunc;

template <std::floating_point V>
V exp10(V x) {
  return static_cast<V>(::exp10l(x));
}

// std::lgamma writes a global.
template <std::floating_point V>
V lgamma(V x) {
  int sign = 0;
  return static_cast<V>(::lgammal_r(x, &sign));
}

// The long double forms are exact too, and much faster when the exponents are far apart.
template <std::floating_point V>
V fmod(V x, V y) {
  return static_cast<V>(::fmodl(x, y));
}

template <std::floating_point V>
V remainder(V x, V y) {
  return static_cast<V>(::remainderl(x, y));
}

// For a whole `n` whose power of two V holds.
template <std::floating_point V>
V power_of_two(V n) {
  return std::ldexp(V{1}, static_cast<int>(n));
}

// 2^-floor(log2(x)), for an x in the range of normal doubles; it may be 2 too small just below a
// power of two.
template <std::floating_point V>
V inverse_binade(V x) {
  return V{1} / std::bit_cast<double>(std::bit_cast<std::uint64_t>(static_cast<double>(x)) &
                                      std::bit_cast<std::uint64_t>(kInfinity));
}

// The sum rounded to odd; see real.hpp.
inline Real odd_sum(Real a, Real b) { return sum_to_odd(a, b); }

template <class V, class Word>
V odd_sum_of_doubles(V a, V b) {
  const V sum = a + b;
  const V lost = rounding_error_of_sum(a, b, sum);
  const Word bits = std::bit_cast<Word>(sum);
  const Word truncated = (lost < 0) != (sum < 0) ? bits - 1 : bits;
  return lost < 0 || lost > 0 ? std::bit_cast<V>(truncated | 1) : sum;
}

inline double odd_sum(double a, double b) { return odd_sum_of_doubles<double, std::int64_t>(a, b); }

}  // namespace clgauge::screen
