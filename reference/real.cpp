#include "reference/real.hpp"

#include <bit>
#include <cstring>

namespace clgauge {

Real sum_to_odd(Real a, Real b) {
  const Real sum = a + b;
  if (!std::isfinite(sum)) return sum;
  const Real lost = rounding_error_of_sum(a, b, sum);
  static_assert(std::endian::native == std::endian::little);
  unsigned char lowest_byte = 0;
  std::memcpy(&lowest_byte, &sum, 1);
  if (lost == 0 || (lowest_byte & 1U) != 0) return sum;
  return std::nextafter(sum, static_cast<Real>(lost > 0 ? kInfinity : -kInfinity));
}

}  // namespace clgauge
