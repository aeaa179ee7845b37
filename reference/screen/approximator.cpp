#include "reference/screen/approximator.hpp"

#include <algorithm>
#include <stdexcept>

namespace clgauge::screen {
namespace {

constexpr Real exact_power_of_two(int exponent) {
  Real power = 1;
  for (; exponent > 0; --exponent) power *= 2;
  for (; exponent < 0; ++exponent) power /= 2;
  return power;
}

// Some processors take a hundred cycles over each x87 operation on an infinity or a NaN, or that
// underflows, so such truths are only compared.
void keep_as_scaled_sum(Columns& tile, std::size_t i, const Function& function, Real truth) {
  constexpr Real kLeast = exact_power_of_two(kLeastExponent);
  constexpr Real kLeastLarge = exact_power_of_two(kLeastLargeExponent);
  constexpr Real kGreatest = exact_power_of_two(kGreatestExponent);
  const Real magnitude = std::fabs(truth);
  tile.scale[i] = magnitude < kLeastLarge ? kScaleOfSmall : kScaleOfLarge;
  tile.remainder[i] = 0;
  if (!std::isfinite(truth) || truth == 0 || function.signature.result.format == &kInt) {
    tile.truth[i] = static_cast<double>(truth);
    return;
  }
  const Real scaled =
      std::copysign(std::clamp(magnitude, kLeast, kGreatest), truth) * tile.scale[i];
  tile.truth[i] = static_cast<double>(scaled);
  tile.remainder[i] = static_cast<double>(scaled - tile.truth[i]);
}

}  // namespace

Approximator approximator_of_doubles(const Function& function) {
  return approximator_in<Real, keep_as_scaled_sum>(function);
}

void throw_missing_approximation(const Function& function) {
  throw std::logic_error("the screen has no approximation of " + function.operation);
}

}  // namespace clgauge::screen
