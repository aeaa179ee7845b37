// Arithmetic for drawing inputs. It rounds to 64 bits, as x86's long double does, however many more
// the host's has: so a seed gives the same inputs everywhere.
#pragma once

#include "reference/real.hpp"

namespace clgauge {

inline constexpr int kExtendedBits = 64;

// `error` gives what `value` lacks of the exact result, which settles a seeming tie.
template <class Number>
Number extended(Number value, const auto& error) {
  if (std::numeric_limits<Number>::digits == kExtendedBits || !std::isnormal(value)) return value;
  const int exponent = std::ilogb(value) + 1 - kExtendedBits;
  const Number scaled = std::scalbn(value, -exponent);
  const Number beyond = scaled - std::floor(scaled) == Number{0.5} ? error() : 0;
  return std::scalbn(beyond == 0  ? std::rint(scaled)
                     : beyond > 0 ? std::ceil(scaled)
                                  : std::floor(scaled),
                     exponent);
}

// For a constant, which is near no tie.
inline Real extended(Real value) {
  return extended(value, [] { return Real{0}; });
}

template <class Number>
Number extended_sum(Number a, Number b) {
  return extended(a + b, [&] { return rounding_error_of_sum(a, b, a + b); });
}

template <class Number>
Number extended_product(Number a, Number b) {
  return extended(a * b, [&] { return std::fma(a, b, -(a * b)); });
}

// That fraction of the way from `low` to `high`.
template <class Number>
Number extended_between(Number low, Number high, Number fraction) {
  return extended_sum(low, extended_product(extended_sum(high, -low), fraction));
}

}  // namespace clgauge
