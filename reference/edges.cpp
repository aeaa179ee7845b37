#include "reference/edges.hpp"

#include <algorithm>
#include <climits>

#include "reference/rule.hpp"
#include "reference/verdict.hpp"

namespace clgauge::prescribed {
namespace {

bool is_integer(Real value) { return std::trunc(value) == value; }
bool is_zero_or_infinite(double value) { return value == 0 || std::isinf(value); }

}  // namespace

bool at_zero(const Call& call) { return call.x() == 0; }
bool at_one(const Call& call) { return call.x() == 1; }
bool at_infinity(const Call& call) { return std::isinf(call.x()); }
bool at_zero_or_infinity(const Call& call) { return is_zero_or_infinite(call.x()); }
bool at_one_or_infinity(const Call& call) { return at_one(call) || at_infinity(call); }
bool at_integers(const Call& call) { return is_integer(call.x()); }

bool at_any_zero_or_infinity(const Call& call) {
  return is_zero_or_infinite(call.x()) || is_zero_or_infinite(call.y());
}

bool at_gamma_poles(const Call& call) { return call.x() <= 0 && at_integers(call); }

// Only its zeros: the other listed results are multiples of pi.
bool atan2(const Call& call) {
  return (call.x() == 0 && !std::signbit(call.y())) ||
         (std::isfinite(call.x()) && call.y() == kInfinity);
}

bool atanh(const Call& call) { return at_zero(call) || std::fabs(call.x()) == 1; }
bool cospi(const Call& call) { return at_zero(call) || (tanpi(call) && !at_integers(call)); }

bool lgamma(const Call& call) {
  return at_gamma_poles(call) || at_one_or_infinity(call) || call.x() == 2;
}

bool log(const Call& call) { return at_zero(call) || at_one_or_infinity(call); }
bool log1p(const Call& call) { return at_zero_or_infinity(call) || call.x() == -1; }
bool pow(const Call& call) { return at_any_zero_or_infinity(call) || at_one(call); }
bool pown(const Call& call) { return call.x() == 0 || call.y() == 0; }
bool powr(const Call& call) { return pown(call) || at_one(call); }

bool remquo_quotient(const Call& call) {
  return !std::isfinite(call.x()) || !std::islessgreater(call.y(), 0.0);
}

bool tanpi(const Call& call) { return is_integer(Real{2} * call.x()); }

}  // namespace clgauge::prescribed

namespace clgauge::defined {

// A signalling NaN, which needs no support, may turn its inner fmax into a NaN.
bool clamp(const Call& call) {
  return !(call.y() > call.z()) && std::ranges::none_of(call.arguments, is_signalling);
}

bool min_or_max(const Call& call) { return std::isfinite(call.x()) && std::isfinite(call.y()); }

// Its formula must not overflow.
bool mix(const Call& call) {
  const double limit = call.type->max_finite / 4;
  return std::fabs(call.x()) <= limit && std::fabs(call.y()) <= limit && call.z() >= 0 &&
         call.z() <= 1;
}

// Its formula divides, and must stay where every build option lets it.
bool smoothstep(const Call& call) {
  const double limit = std::sqrt(call.type->max_finite) / 8;
  return std::fabs(call.x()) <= limit && std::fabs(call.y()) <= limit &&
         (std::fabs(call.z()) <= limit || std::isinf(call.z())) && call.y() - call.x() >= 1 / limit;
}

Real mix_formula_error(const Call& call) {
  return 8 * call.type->ulp(std::max(std::fabs(call.x()), std::fabs(call.y())));
}

}  // namespace clgauge::defined

namespace clgauge::special {
namespace {

std::optional<bool> also_if(bool permitted) {
  return permitted ? std::optional(true) : std::nullopt;
}

}  // namespace

// C99 leaves open which of +0 and -0 is the larger.
std::optional<bool> either_zero(const Rule& /*rule*/, const Call& call, double got) {
  return also_if(got == 0 && call.x() == 0 && call.y() == 0 &&
                 std::signbit(call.x()) != std::signbit(call.y()));
}

// It inherits that from fmin and fmax: a zero result may be any zero among its arguments.
std::optional<bool> clamp(const Rule& rule, const Call& call, double got) {
  const auto is_got = [&](double v) { return v == 0 && std::signbit(v) == std::signbit(got); };
  return also_if(got == 0 && std::ranges::any_of(call.arguments, is_got) &&
                 rule.function->truth(call) == 0);
}

std::optional<bool> ilogb(const Rule& rule, const Call& call, double got) {
  if (call.x() == 0) {
    if (!rule.edges_bind) return true;
    return (got == INT_MIN || got == -INT_MAX) && (!rule.ilogb || got == rule.ilogb->zero);
  }
  if (std::isnan(call.x())) {
    return (got == INT_MAX || got == INT_MIN) && (!rule.ilogb || got == rule.ilogb->nan);
  }
  return std::nullopt;
}

// Gamma has no sign at NaN or at -infinity.
std::optional<bool> lgamma_sign(const Rule& /*rule*/, const Call& call, double /*got*/) {
  return also_if(std::isnan(call.x()) || call.x() == -kInfinity);
}

// OpenCL C 7.4: instead of fusing, a correctly rounded multiply and then a correctly rounded add.
std::optional<bool> mad(const Rule& rule, const Call& call, double got) {
  if (rule.type != &kFloat) return std::nullopt;
  static const Function* const add = find_function("add");
  Rule adding = rule;
  adding.function = adding.first_result = add;
  const auto adds_up_from = [&](double product) {
    const Call sum{rule.type, {product, call.z(), Call::kUnused}};
    const Outcome outcome = judge(adding, sum, got, sum_to_odd(product, call.z())).outcome;
    return outcome != Outcome::Broken && outcome != Outcome::Disputed;
  };
  const Real product = Real{call.x()} * call.y();
  return also_if(adds_up_from(kFloat.round(product)) ||
                 (rule.flushes && kFloat.is_subnormal(product) && adds_up_from(0)));
}

std::optional<bool> nextafter(const Rule& rule, const Call& call, double got) {
  const double x = call.x();
  const double y = call.y();
  // No text says which zero follows the smallest subnormal, or stands between two unlike zeros.
  if (got == 0 && x != 0) return also_if(rule.function->truth(call) == 0);
  if (got == 0) return either_zero(rule, call, got);
  // OpenCL C 7.5.3: a device that flushes may step over the subnormals.
  if (!rule.flushes) return std::nullopt;
  return also_if(x == 0 && std::islessgreater(y, 0.0) &&
                 got == std::copysign(rule.type->min_normal, y));
}

// OpenCL C 6.15.2 fixes the low seven bits and the sign; a driver may return more bits.
std::optional<bool> remquo_quotient(const Rule& rule, const Call& call, double got) {
  if (prescribed::remquo_quotient(call)) return std::nullopt;
  const bool negative = std::signbit(call.x()) != std::signbit(call.y());
  if (std::fabs(got) < 128 || (got < 0) != negative) return std::nullopt;
  return also_if(std::fmod(got, 128) == rule.function->truth(call));
}

// No text prescribes rsqrt(-0), and IEEE 754 and MPFR disagree about it.
std::optional<bool> rsqrt(const Rule& /*rule*/, const Call& call, double got) {
  return also_if(call.x() == 0 && got == kInfinity);
}

// For a NaN the text says "0.0", where for a zero it spells out the sign.
std::optional<bool> sign(const Rule& /*rule*/, const Call& call, double got) {
  return also_if(std::isnan(call.x()) && got == 0);
}

}  // namespace clgauge::special
