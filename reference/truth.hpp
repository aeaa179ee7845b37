// True values from MPFR, rounded to odd. MPFR raises its own precision until that is certain.
#pragma once

#include <mpfr.h>

#include <type_traits>

#include "reference/function.hpp"

namespace clgauge::truth {

// For the steps of a formula: its roundings then move no result by as much as 2^-100 of a bound.
inline constexpr mpfr_prec_t kStepPrecision = 256;

// One thread's MPFR variables, loaded with a call's arguments.
class Workspace {
 public:
  static Workspace& holding(const Call& call);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  // `result` after an operation that rounded toward zero and returned `ternary`.
  Real rounded_to_odd(int ternary);

  mpfr_t x{};
  mpfr_t y{};
  mpfr_t z{};
  mpfr_t result{};

 private:
  Workspace();
};

// Any MPFR function of one to three numbers, or of a number and an integer.
template <auto mpfr_function>
Real of(const Call& call) {
  using Pointer = decltype(mpfr_function);
  Workspace& w = Workspace::holding(call);
  if constexpr (std::is_invocable_v<Pointer, mpfr_ptr, mpfr_srcptr, mpfr_rnd_t>) {
    return w.rounded_to_odd(mpfr_function(w.result, w.x, MPFR_RNDZ));
  } else if constexpr (std::is_invocable_v<Pointer, mpfr_ptr, mpfr_srcptr, long, mpfr_rnd_t>) {
    return w.rounded_to_odd(mpfr_function(w.result, w.x, static_cast<long>(call.y()), MPFR_RNDZ));
  } else if constexpr (std::is_invocable_v<Pointer, mpfr_ptr, mpfr_srcptr, mpfr_srcptr,
                                           mpfr_rnd_t>) {
    return w.rounded_to_odd(mpfr_function(w.result, w.x, w.y, MPFR_RNDZ));
  } else {
    return w.rounded_to_odd(mpfr_function(w.result, w.x, w.y, w.z, MPFR_RNDZ));
  }
}

// Built-ins that MPFR lacks, or defines otherwise than OpenCL does.
Real clamp(const Call& call);
Real degrees(const Call& call);
Real fract(const Call& call);
Real frexp_exponent(const Call& call);
Real frexp_fraction(const Call& call);
Real ilogb(const Call& call);
Real lgamma(const Call& call);
Real lgamma_sign(const Call& call);
Real logb(const Call& call);
Real maxmag(const Call& call);
Real minmag(const Call& call);
Real mix(const Call& call);
Real modf_fraction(const Call& call);
Real nan(const Call& call);
Real nextafter(const Call& call);
Real powr(const Call& call);
Real radians(const Call& call);
Real reciprocal(const Call& call);
Real remquo_quotient(const Call& call);
Real rsqrt(const Call& call);
Real sign(const Call& call);
Real smoothstep(const Call& call);
Real step(const Call& call);

}  // namespace clgauge::truth
