#include "reference/truth.hpp"

#include <algorithm>
#include <climits>
#include <stdexcept>

namespace clgauge::truth {
namespace {

constexpr int kRealDigits = std::numeric_limits<Real>::digits;
// Far beyond every format, yet errors measured against it still fit a Real.
constexpr int kExponentLimit = 8000;

bool is_regular(double value) { return std::isfinite(value) && value != 0; }

// The e for which 2^(e-1) <= |x| < 2^e.
Real exponent_of(const Call& call) {
  const Workspace& w = Workspace::holding(call);
  return static_cast<Real>(mpfr_get_exp(w.x));
}

void set_to_one_degree(mpfr_ptr angle) {
  mpfr_const_pi(angle, MPFR_RNDN);
  mpfr_div_ui(angle, angle, 180, MPFR_RNDN);
}

}  // namespace

Workspace::Workspace() {
  // Its functions change the exponent range and the flags while they work.
  if (mpfr_buildopt_tls_p() == 0) throw std::runtime_error("this MPFR is not built for threads");
  mpfr_inits2(kDouble.precision, x, y, z, static_cast<mpfr_ptr>(nullptr));
  mpfr_init2(result, kRealDigits - 1);
}

Workspace::~Workspace() {
  mpfr_clears(x, y, z, result, static_cast<mpfr_ptr>(nullptr));
  mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}

Workspace& Workspace::holding(const Call& call) {
  thread_local Workspace w;
  const auto load = [](mpfr_ptr variable, double value) {
    mpfr_set_d(variable, value, MPFR_RNDN);
    // mpfr_set_d leaves a NaN's sign unspecified, and copysign reads it.
    if (std::isnan(value)) mpfr_setsign(variable, variable, std::signbit(value) ? 1 : 0, MPFR_RNDN);
  };
  load(w.x, call.x());
  load(w.y, call.y());
  load(w.z, call.z());
  return w;
}

Real Workspace::rounded_to_odd(int ternary) {
  const Real sign = mpfr_signbit(result) != 0 ? -1 : 1;
  if (mpfr_regular_p(result) == 0) {
    const bool underflowed = ternary != 0 && mpfr_zero_p(result) != 0;
    return underflowed ? std::ldexp(sign, -kExponentLimit) : mpfr_get_ld(result, MPFR_RNDN);
  }
  const mpfr_exp_t exponent = mpfr_get_exp(result);
  if (std::abs(exponent) > kExponentLimit) {
    return std::ldexp(sign, exponent > 0 ? kExponentLimit : -kExponentLimit);
  }
  const Real truncated = mpfr_get_ld(result, MPFR_RNDN);
  if (ternary == 0) return truncated;
  return truncated + std::ldexp(sign, static_cast<int>(exponent) - kRealDigits);
}

Real clamp(const Call& call) {
  return of<mpfr_min>({call.type, {static_cast<double>(of<mpfr_max>(call)), call.z()}});
}

Real degrees(const Call& call) {
  Workspace& w = Workspace::holding(call);
  MPFR_DECL_INIT(degree, kStepPrecision);
  set_to_one_degree(degree);
  return w.rounded_to_odd(mpfr_div(w.result, w.x, degree, MPFR_RNDZ));
}

Real fract(const Call& call) {
  if (!is_regular(call.x())) return modf_fraction(call);
  const auto whole = static_cast<double>(of<mpfr_rint_floor>(call));
  const Real largest_below_one = 1 - call.type->ulp(1);
  return std::min(of<mpfr_sub>({call.type, {call.x(), whole}}), largest_below_one);
}

Real frexp_exponent(const Call& call) { return is_regular(call.x()) ? exponent_of(call) : 0; }

Real frexp_fraction(const Call& call) {
  return of<mpfr_div_2si>({call.type, {call.x(), static_cast<double>(frexp_exponent(call))}});
}

Real ilogb(const Call& call) {
  if (call.x() == 0) return INT_MIN;
  return is_regular(call.x()) ? logb(call) : INT_MAX;
}

Real lgamma(const Call& call) {
  Workspace& w = Workspace::holding(call);
  int sign = 0;
  return w.rounded_to_odd(mpfr_lgamma(w.result, &sign, w.x, MPFR_RNDZ));
}

Real lgamma_sign(const Call& call) {
  if (!(call.x() <= 0)) return 1;
  const Real whole = of<mpfr_rint_floor>(call);
  if (whole == call.x()) return 0;
  return std::fmod(whole, 2) == 0 ? 1 : -1;
}

Real logb(const Call& call) {
  if (call.x() == 0) return -kInfinity;
  return is_regular(call.x()) ? exponent_of(call) - 1 : std::fabs(call.x());
}

Real maxmag(const Call& call) {
  if (std::fabs(call.x()) > std::fabs(call.y())) return call.x();
  return std::fabs(call.y()) > std::fabs(call.x()) ? call.y() : of<mpfr_max>(call);
}

Real minmag(const Call& call) {
  if (std::fabs(call.x()) < std::fabs(call.y())) return call.x();
  return std::fabs(call.y()) < std::fabs(call.x()) ? call.y() : of<mpfr_min>(call);
}

// As x (1 - a) + y a, which loses neither end however far apart they are.
Real mix(const Call& call) {
  Workspace& w = Workspace::holding(call);
  MPFR_DECL_INIT(rest, kStepPrecision);
  mpfr_ui_sub(rest, 1, w.z, MPFR_RNDN);
  return w.rounded_to_odd(mpfr_fmma(w.result, w.x, rest, w.y, w.z, MPFR_RNDZ));
}

Real modf_fraction(const Call& call) { return of<mpfr_frac>(call); }

Real nan(const Call& /*call*/) { return kNan; }

Real nextafter(const Call& call) {
  if (std::isunordered(call.x(), call.y())) return kNan;
  if (call.x() == call.y()) return call.y();
  const Format& type = *call.type;
  const int step = call.y() > call.x() ? 1 : -1;
  if (call.x() == 0) return step * type.min_subnormal;
  return type.decode(type.at_ordinal(type.ordinal(type.encode(call.x())) + step));
}

// MPFR gives powr(1, NaN) = 1; OpenCL C 7.5.1 says NaN.
Real powr(const Call& call) { return std::isnan(call.y()) ? kNan : of<mpfr_powr>(call); }

Real radians(const Call& call) {
  Workspace& w = Workspace::holding(call);
  MPFR_DECL_INIT(degree, kStepPrecision);
  set_to_one_degree(degree);
  return w.rounded_to_odd(mpfr_mul(w.result, w.x, degree, MPFR_RNDZ));
}

Real reciprocal(const Call& call) { return of<mpfr_div>({call.type, {1, call.x()}}); }

Real remquo_quotient(const Call& call) {
  Workspace& w = Workspace::holding(call);
  long quotient = 0;
  mpfr_remquo(w.result, &quotient, w.x, w.y, MPFR_RNDZ);
  return mpfr_nan_p(w.result) != 0 ? 0 : static_cast<Real>(quotient % 128);
}

// MPFR gives +infinity at -0, where 1 / sqrt(x) and IEEE 754 give -infinity.
Real rsqrt(const Call& call) { return call.x() == 0 ? reciprocal(call) : of<mpfr_rec_sqrt>(call); }

Real sign(const Call& call) {
  if (std::isnan(call.x())) return 0;
  return call.x() == 0 ? call.x() : std::copysign(1.0, call.x());
}

Real smoothstep(const Call& call) {
  if (call.z() <= call.x()) return 0;
  if (call.z() >= call.y()) return 1;
  Workspace& w = Workspace::holding(call);
  MPFR_DECL_INIT(t, kStepPrecision);
  MPFR_DECL_INIT(factor, kStepPrecision);
  mpfr_sub(t, w.z, w.x, MPFR_RNDN);
  mpfr_sub(factor, w.y, w.x, MPFR_RNDN);
  mpfr_div(t, t, factor, MPFR_RNDN);
  mpfr_add(factor, t, t, MPFR_RNDN);
  mpfr_ui_sub(factor, 3, factor, MPFR_RNDN);
  mpfr_sqr(t, t, MPFR_RNDN);
  return w.rounded_to_odd(mpfr_mul(w.result, t, factor, MPFR_RNDZ));
}

Real step(const Call& call) { return call.y() < call.x() ? 0 : 1; }

}  // namespace clgauge::truth
