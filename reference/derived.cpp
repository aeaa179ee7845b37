#include "reference/derived.hpp"

#include <algorithm>
#include <numbers>

#include "reference/rule.hpp"

namespace clgauge {
namespace {

Interval point(Real value) { return {value, value}; }
Interval negated(const Interval& a) { return {-a.high, -a.low}; }

// Relaxed math flushes subnormals and assumes that nothing overflows.
Interval widened(const Interval& exact, Real tolerance) {
  Interval range{exact.low - tolerance, exact.high + tolerance};
  if (!(range.low >= -kFloat.max_finite && range.high <= kFloat.max_finite)) return kEverything;
  if (range.low < kFloat.min_normal && range.high > -kFloat.min_normal)
    range = hull(range, point(0));
  return range;
}

Real largest_magnitude(const Interval& a) { return std::max(std::fabs(a.low), std::fabs(a.high)); }

// Holds both a rounded step and one that was fused into the next. Embedded devices may truncate.
Interval rounded(const Interval& exact, bool embedded) {
  return widened(exact, kFloat.ulp(largest_magnitude(exact)) * (embedded ? 1 : 0.5));
}

template <class Operation>
Interval over_corners(const Interval& a, const Interval& b, Operation operation) {
  const auto [low, high] = std::minmax({operation(a.low, b.low), operation(a.low, b.high),
                                        operation(a.high, b.low), operation(a.high, b.high)});
  return {low, high};
}

bool is_covered(const Rule& rule, const Interval& x) {
  const Real smallest = x.contains(0) ? 0 : std::min(std::fabs(x.low), std::fabs(x.high));
  return x.bounded() && smallest >= rule.magnitudes.low &&
         largest_magnitude(x) <= rule.magnitudes.high;
}

}  // namespace

Interval hull(const Interval& a, const Interval& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

Interval DerivedArithmetic::add(const Interval& a, const Interval& b) const {
  if (!a.bounded() || !b.bounded()) return kEverything;
  return rounded({a.low + b.low, a.high + b.high}, embedded_);
}

Interval DerivedArithmetic::multiply(const Interval& a, const Interval& b) const {
  if (!a.bounded() || !b.bounded()) return kEverything;
  return rounded(over_corners(a, b, std::multiplies()), embedded_);
}

Interval DerivedArithmetic::divide(const Interval& a, const Interval& b) const {
  const Rule rule = relaxed_rule(*find_function("divide"), embedded_);
  if (!is_covered(rule, a) || !is_covered(rule, b)) return kEverything;
  const Interval exact = over_corners(a, b, std::divides());
  return widened(exact, rule.tolerance(0, largest_magnitude(exact)));
}

Interval DerivedArithmetic::apply(std::string_view name, double (*value)(double),
                                  const Interval& x) const {
  const Rule rule = relaxed_rule(*find_function(name), embedded_);
  if (!is_covered(rule, x)) return kEverything;
  const auto low = static_cast<double>(x.low);
  const auto high = static_cast<double>(x.high);
  const double first = value(low);
  const double last = value(high);
  if (!std::isfinite(first) || !std::isfinite(last)) return kEverything;
  const Interval exact = hull(point(first), point(last));
  // A double that is a power of two may stand for a little more, where the ulp is twice as large.
  const Real largest = largest_magnitude(exact) * (1 + 0x1p-50L);
  return widened(exact, std::max(rule.tolerance(low, largest), rule.tolerance(high, largest)));
}

Interval DerivedArithmetic::apply_either(std::string_view name, double value,
                                         const Call& call) const {
  const Rule rule = relaxed_rule(*find_function(name), embedded_);
  return hull(widened(point(value), rule.tolerance(call.x(), value)),
              rule.relaxed->derived(*this, call));
}

namespace derived {
namespace {

using Math = DerivedArithmetic;

// A constant such as M_PI_F.
Interval constant(double value) { return hull(point(value), point(kFloat.round(value))); }

Interval exp(const Math& m, const Interval& x) { return m.apply("exp", std::exp, x); }
Interval exp2(const Math& m, const Interval& x) { return m.apply("exp2", std::exp2, x); }
Interval log(const Math& m, const Interval& x) { return m.apply("log", std::log, x); }
Interval log2(const Math& m, const Interval& x) { return m.apply("log2", std::log2, x); }

// The table multiplies acos and asin by pi; it can only mean 1/pi, as for atan.
Interval over_pi(const Math& m, const Interval& angle) {
  return m.multiply(angle, constant(std::numbers::inv_pi));
}

bool is_tiny(double x) { return std::fabs(x) <= 0x1p-10; }
bool is_odd(double n) { return std::fmod(n, 2) != 0; }

Interval log_of_x_plus_root(const Math& m, double x, double addend) {
  const Interval square = m.add(m.multiply(point(x), point(x)), point(addend));
  // x * x - 1 is never negative for x >= 1; only the widening makes it look so.
  const Interval root = m.apply("sqrt", std::sqrt, {std::max<Real>(square.low, 0), square.high});
  return log(m, m.add(point(x), root));
}

Interval exp_plus_mirror(const Math& m, double x) {
  return m.add(exp(m, point(x)), exp(m, point(-x)));
}

Interval exp_minus_mirror(const Math& m, double x) {
  return m.add(exp(m, point(x)), negated(exp(m, point(-x))));
}

Interval sine_over_cosine(const Math& m, const Interval& x) {
  const Interval secant =
      m.apply("reciprocal", [](double v) { return 1 / v; }, m.apply("cos", std::cos, x));
  return m.multiply(m.apply("sin", std::sin, x), secant);
}

}  // namespace

Interval acosh(const Math& m, const Call& call) { return log_of_x_plus_root(m, call.x(), -1); }
Interval asinh(const Math& m, const Call& call) { return log_of_x_plus_root(m, call.x(), 1); }

Interval acospi(const Math& m, const Call& call) {
  return over_pi(m, m.apply("acos", std::acos, point(call.x())));
}

Interval asinpi(const Math& m, const Call& call) {
  return over_pi(m, m.apply("asin", std::asin, point(call.x())));
}

Interval atanpi(const Math& m, const Call& call) {
  return over_pi(m, m.apply("atan", std::atan, point(call.x())));
}

Interval atan2(const Math& m, const Call& call) {
  const Interval angle = m.apply("atan", std::atan, m.divide(point(call.x()), point(call.y())));
  if (call.y() > 0) return angle;
  return m.add(angle, constant(std::copysign(std::numbers::pi, call.x())));
}

Interval atan2pi(const Math& m, const Call& call) {
  return over_pi(m, m.apply_either("atan2", std::atan2(call.x(), call.y()), call));
}

Interval atanh(const Math& m, const Call& call) {
  const Interval x = point(call.x());
  if (is_tiny(call.x())) return x;
  const Interval ratio = m.divide(m.add(point(1), x), m.add(point(1), negated(x)));
  return m.multiply(point(0.5), log(m, ratio));
}

Interval cbrt(const Math& m, const Call& call) {
  return m.apply_either("rootn", std::cbrt(call.x()), {call.type, {call.x(), 3}});
}

Interval cosh(const Math& m, const Call& call) {
  return m.multiply(point(0.5), exp_plus_mirror(m, call.x()));
}

Interval sinh(const Math& m, const Call& call) {
  if (is_tiny(call.x())) return point(call.x());
  return m.multiply(point(0.5), exp_minus_mirror(m, call.x()));
}

Interval tanh(const Math& m, const Call& call) {
  if (is_tiny(call.x())) return point(call.x());
  return m.divide(exp_minus_mirror(m, call.x()), exp_plus_mirror(m, call.x()));
}

Interval exp10(const Math& m, const Call& call) {
  return exp2(m, m.multiply(point(call.x()), log2(m, point(10))));
}

Interval expm1(const Math& m, const Call& call) {
  return m.add(exp(m, point(call.x())), point(-1));
}

Interval log1p(const Math& m, const Call& call) { return log(m, m.add(point(call.x()), point(1))); }

Interval pow(const Math& m, const Call& call) {
  if (call.x() == 0 && call.y() != 0) return point(0);
  return call.x() < 0 && std::fabs(call.y()) > 0x1p24 ? kEverything : pown(m, call);
}

// Serves powr too.
Interval pown(const Math& m, const Call& call) {
  const Interval logarithm = log2(m, point(std::fabs(call.x())));
  const Interval magnitude = exp2(m, m.multiply(constant(call.y()), logarithm));
  return call.x() < 0 && is_odd(call.y()) ? negated(magnitude) : magnitude;
}

Interval rootn(const Math& m, const Call& call) {
  if (call.x() == 0) return point(0);
  const Interval logarithm = log2(m, point(std::fabs(call.x())));
  const Interval magnitude = exp2(m, m.divide(logarithm, constant(call.y())));
  return call.x() < 0 ? negated(magnitude) : magnitude;
}

Interval tan(const Math& m, const Call& call) { return sine_over_cosine(m, point(call.x())); }

Interval tanpi(const Math& m, const Call& call) {
  const Interval angle = m.multiply(point(call.x()), constant(std::numbers::pi));
  return hull(sine_over_cosine(m, angle), m.apply("tan", std::tan, angle));
}

}  // namespace derived
}  // namespace clgauge
