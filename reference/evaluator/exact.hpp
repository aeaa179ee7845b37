// Products and quotients rounded to odd, as MPFR would give them, at the speed of the hardware.
#pragma once

#include "reference/real.hpp"

namespace clgauge::evaluator {

// What `product = a * b` rounded away (Dekker).
inline Real rounding_error_of_product(Real a, Real b, Real product) {
  constexpr Real kSplitter = (1ULL << (std::numeric_limits<Real>::digits + 1) / 2) + 1;
  const auto upper_half = [](Real value) {
    return value * kSplitter - (value * kSplitter - value);
  };
  const Real a_high = upper_half(a);
  const Real b_high = upper_half(b);
  return ((a_high * b_high - product) + a_high * (b - b_high) + (a - a_high) * b_high) +
         (a - a_high) * (b - b_high);
}

inline Real product_to_odd(Real a, Real b) {
  const Real product = a * b;
  return product == 0 || !std::isfinite(product)
             ? product
             : sum_to_odd(product, rounding_error_of_product(a, b, product));
}

inline Real quotient_to_odd(Real a, Real b) {
  const Real quotient = a / b;
  if (quotient == 0 || !std::isfinite(quotient)) return quotient;
  const Real back = quotient * b;
  // Half the correction has its sign, and is too small to move the quotient.
  return sum_to_odd(quotient, ((a - back) - rounding_error_of_product(quotient, b, back)) / b / 2);
}

}  // namespace clgauge::evaluator
