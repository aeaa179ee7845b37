#include "harness/inputs/pi_multiples.hpp"

#include <mpfr.h>

#include <numbers>

#include "harness/inputs/extended.hpp"

namespace clgauge {
namespace {

// The q below `limit` for which q * fraction is nearest an integer: the last denominator of the
// continued fraction. Consumes `fraction`.
Real best_denominator(mpfr_ptr fraction, Real limit) {
  Real previous = 0;
  Real current = 1;
  while (true) {
    mpfr_ui_div(fraction, 1, fraction, MPFR_RNDN);
    const Real next = std::floor(mpfr_get_ld(fraction, MPFR_RNDZ)) * current + previous;
    if (next >= limit) return current;
    previous = current;
    current = next;
    mpfr_frac(fraction, fraction, MPFR_RNDN);
  }
}

}  // namespace

std::vector<Real> near_multiples_of_half_pi(const Format& type) {
  constexpr int kFirstMultiples = 64;
  constexpr mpfr_prec_t kFractionBits = 256;
  std::vector<Real> values;
  for (int k = 1; k <= kFirstMultiples; ++k)
    values.push_back(extended_product<Real>(k, extended(std::numbers::pi_v<Real>)) / 2);

  mpfr_t scaled;  // 2^exponent / (pi/2)
  mpfr_t fraction;
  mpfr_init2(scaled, type.max_exponent + kFractionBits);
  mpfr_init2(fraction, kFractionBits);
  mpfr_const_pi(scaled, MPFR_RNDN);
  int exponent = 2 - type.precision;
  mpfr_d_div(scaled, std::ldexp(2.0, exponent), scaled, MPFR_RNDN);
  for (; exponent + type.precision <= type.max_exponent + 1; ++exponent) {
    mpfr_frac(fraction, scaled, MPFR_RNDN);
    values.push_back(std::ldexp(best_denominator(fraction, 1 / type.ulp(1)), exponent));
    mpfr_mul_2si(scaled, scaled, 1, MPFR_RNDN);
  }
  mpfr_clear(scaled);
  mpfr_clear(fraction);
  return values;
}

}  // namespace clgauge
