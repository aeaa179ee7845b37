// The number type that holds a true value, and the addition that keeps comparisons exact.
#pragma once

#include <cmath>
#include <limits>

namespace clgauge {

// A true value is rounded to odd: an inexact one has its last bit set. It then lies on the same
// side of every half, float and double, and of every bound, as the real number does.
using Real = long double;
static_assert(std::numeric_limits<Real>::digits >= 64, "judging doubles needs a wider long double");

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// What `sum = a + b` rounded away (Knuth's two-sum).
template <class Number>
Number rounding_error_of_sum(Number a, Number b, Number sum) {
  const Number b_part = sum - a;
  return (a - (sum - b_part)) + (b - b_part);
}

Real sum_to_odd(Real a, Real b);

// A closed range of real numbers.
struct Interval {
  Real low;
  Real high;

  [[nodiscard]] bool contains(Real value) const { return low <= value && value <= high; }
  [[nodiscard]] bool bounded() const { return std::isfinite(low) && std::isfinite(high); }
  bool operator==(const Interval&) const = default;
};

inline constexpr Interval kEverything{-kInfinity, kInfinity};

}  // namespace clgauge
