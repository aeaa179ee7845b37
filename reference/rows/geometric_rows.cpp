// The geometric functions (OpenCL C 6.15.5), with their edge cases (7.5.1).
#include <algorithm>

#include "reference/call_rule.hpp"
#include "reference/rows/rows.hpp"
#include "reference/truth.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kMostComponents = 4;
using Components = std::array<double, kMostComponents>;

Real dot_product(const Components& p, const Components& q) {
  MPFR_DECL_INIT(sum, truth::kStepPrecision);
  mpfr_set_zero(sum, 1);
  for (std::size_t i = 0; i < kMostComponents; ++i) {
    const truth::Workspace& w = truth::Workspace::holding({&kDouble, {p[i], q[i]}});
    mpfr_fma(sum, w.x, w.y, sum, MPFR_RNDN);
  }
  truth::Workspace& w = truth::Workspace::holding({&kDouble});
  return w.rounded_to_odd(mpfr_set(w.result, sum, MPFR_RNDZ));
}

// The distance from p to q; or, given a numerator, that divided by the distance.
Real by_distance(const Components& p, const Components& q, std::optional<double> numerator = {}) {
  MPFR_DECL_INIT(sum, truth::kStepPrecision);
  MPFR_DECL_INIT(gap, truth::kStepPrecision);
  mpfr_set_zero(sum, 1);
  for (std::size_t i = 0; i < kMostComponents; ++i) {
    if (p[i] == 0 && q[i] == 0) continue;
    mpfr_set_d(gap, p[i], MPFR_RNDN);
    mpfr_sub_d(gap, gap, q[i], MPFR_RNDN);
    mpfr_fma(sum, gap, gap, sum, MPFR_RNDN);
  }
  truth::Workspace& w = truth::Workspace::holding({&kDouble, {numerator.value_or(0)}});
  if (!numerator) return w.rounded_to_odd(mpfr_sqrt(w.result, sum, MPFR_RNDZ));
  mpfr_sqrt(sum, sum, MPFR_RNDN);
  return w.rounded_to_odd(mpfr_div(w.result, w.x, sum, MPFR_RNDZ));
}

// One call's vectors, padded with zeros.
class Geometry {
 public:
  Geometry(const CallRule& rule, const LaneOperands& operands)
      : overload_(rule.overload()), type_(*overload_.type), licence_(*rule.of_result()) {
    for (std::size_t i = 0; i < overload_.width; ++i) {
      p_[i] = type_.decode(operands[i][0]);
      if (overload_.operands.size() > 1) q_[i] = type_.decode(operands[i][1]);
      largest_ = std::fmax(largest_, std::fmax(std::fabs(p_[i]), std::fabs(q_[i])));
      has_nan_ |= std::isunordered(p_[i], q_[i]);
    }
  }

  [[nodiscard]] std::optional<Allowed> dot(std::size_t /*lane*/) const {
    return sum_of_products(p_, q_);
  }

  [[nodiscard]] std::optional<Allowed> cross(std::size_t lane) const {
    const std::size_t next = (lane + 1) % 3;
    const std::size_t last = (lane + 2) % 3;
    const auto component = sum_of_products({p_[next], -p_[last]}, {q_[last], q_[next]});
    return component && lane == 3 ? Allowed{0, {-0.0, 0.0}} : component;
  }

  // A length is the distance from the origin.
  [[nodiscard]] std::optional<Allowed> distance(std::size_t /*lane*/) const {
    const Real truth = by_distance(p_, q_);
    // The formula gives NaN for an overflow beside a NaN, and hypot gives infinity.
    if (std::isnan(truth) && 2 * largest_ > type_.max_finite) return std::nullopt;
    if (may_square_naively() && truth != 0 && !squares_safely(truth)) return std::nullopt;
    if (!std::isfinite(truth)) return Allowed{truth};
    // Flushing moves each of up to four differences by less than two of the smallest normals.
    return near(truth, licence_.flushes ? 4 * Real{type_.min_normal} : 0);
  }

  [[nodiscard]] std::optional<Allowed> normalize(std::size_t lane) const {
    if (largest_ == 0 && !has_nan_) {
      if (!licence_.edges_bind) return std::nullopt;
      return is_fast() ? near(0, 0) : Allowed{p_[lane]};
    }
    if (may_square_naively() && !squares_safely(by_distance(p_, q_))) return std::nullopt;
    if (has_nan_) return Allowed{kNan};
    Components p = p_;
    if (std::isinf(largest_)) {
      for (double& v : p) v = std::isinf(v) ? std::copysign(1.0, v) : 0 * v;
    }
    const bool flushing_turns_it =
        licence_.flushes && largest_ * type_.ulp(1) < type_.min_normal &&
        std::ranges::any_of(p, [&](double v) { return type_.is_subnormal(v); });
    if (flushing_turns_it) return std::nullopt;
    Allowed allowed = near(by_distance(p, q_, p[lane]), 0);
    // 6.15.5: fast_normalize may flush each component whose square is subnormal.
    if (is_fast() && licence_.flushes && std::fabs(p[lane]) < std::sqrt(type_.min_normal))
      allowed.range = {std::min<Real>(allowed.range.low, 0), std::max<Real>(allowed.range.high, 0)};
    return allowed;
  }

  [[nodiscard]] bool has_nan() const { return has_nan_; }

 private:
  [[nodiscard]] bool is_fast() const { return overload_.function->geometric->is_fast; }
  // Unsafe math voids the promise that squares neither overflow nor underflow.
  [[nodiscard]] bool may_square_naively() const { return is_fast() || !licence_.edges_bind; }

  // Whether the sum of squares is finite, and losing subnormal terms does not change it.
  [[nodiscard]] bool squares_safely(Real length) const {
    return Interval{4 * type_.min_normal / type_.ulp(1), type_.max_finite / 4}.contains(length *
                                                                                        length);
  }

  [[nodiscard]] Allowed near(Real truth, Real extra) const {
    const Real tolerance =
        overload_.function->geometric->tolerance(type_, overload_.width, largest_, truth);
    return {truth, within_tolerance(type_, truth, tolerance + extra)};
  }

  // Nothing keeps a product from overflowing, and no bound can be met below the smallest number.
  [[nodiscard]] std::optional<Allowed> sum_of_products(const Components& p,
                                                       const Components& q) const {
    if (has_nan_ || !(largest_ * largest_ * 2 * kMostComponents <= type_.max_finite))
      return std::nullopt;
    const Real underflow = licence_.flushes ? type_.min_normal : type_.min_subnormal;
    return near(dot_product(p, q), 2 * kMostComponents * underflow);
  }

  const Overload& overload_;
  const Format& type_;
  const Rule& licence_;
  Components p_{};
  Components q_{};
  Real largest_ = 0;
  bool has_nan_ = false;
};

std::optional<Dispute> nan_length(const CallRule& rule, const LaneOperands& operands,
                                  std::size_t /*lane*/) {
  return Geometry(rule, operands).has_nan() ? std::optional(Dispute::NanLength) : std::nullopt;
}

Function geometric_row(const std::string& name, std::size_t arity,
                       std::optional<Allowed> (Geometry::*component)(std::size_t) const,
                       const GeometricBound& bound, const std::string& words) {
  const auto allowed = [component](const CallRule& rule, const LaneOperands& operands,
                                   std::size_t lane) {
    return (Geometry(rule, operands).*component)(lane);
  };
  return {
      .name = name,
      .signature = {arity,
                    {},
                    {.scalar = component == &Geometry::dot || component == &Geometry::distance}},
      .family = Family::Geometric,
      .rule = words,
      .allowed = allowed,
      .types = bound.is_fast ? std::vector{&kFloat} : std::vector{&kFloat, &kDouble, &kHalf},
      .narrowest = component == &Geometry::cross ? 3U : 1U,
      .widest = kMostComponents,
      .mixes_lanes = true,
      .geometric = bound,
      .dispute = component == &Geometry::distance ? nan_length : nullptr};
}

}  // namespace

std::vector<Function> geometric_rows() {
  const std::string absolute = "within the absolute bound for its largest operand (OpenCL C 7.4)";
  const std::string careful =
      "within the ulps for its width, with no overflow or underflow on the way (OpenCL C 7.4, "
      "7.5.1)";
  const std::string fast = "within the ulps for its width (OpenCL C 7.4, 6.15.5)";
  return {
      geometric_row("cross", 2, &Geometry::cross, {.single = {3, 0}, .is_polynomial = true},
                    absolute),
      geometric_row("dot", 2, &Geometry::dot, {.single = {-1, 2}, .is_polynomial = true}, absolute),
      geometric_row("distance", 2, &Geometry::distance, {{2.5, 2}, {5.5, 2}, {0, 2}}, careful),
      geometric_row("length", 1, &Geometry::distance, {{2.75, 0.5}, {5.5, 1}, {0.25, 0.5}},
                    careful),
      geometric_row("normalize", 1, &Geometry::normalize, {{2, 1}, {4.5, 1}, {1, 1}},
                    "within the ulps for its width; zeros, infinities and NaNs as prescribed "
                    "(OpenCL C 7.4, 7.5.1)"),
      geometric_row("fast_distance", 2, &Geometry::distance,
                    {.single = {8191.5, 2}, .is_fast = true}, fast),
      geometric_row("fast_length", 1, &Geometry::distance, {.single = {8191.5, 1}, .is_fast = true},
                    fast),
      // 6.15.5 gives it a flat 8192; this is the looser text.
      geometric_row("fast_normalize", 1, &Geometry::normalize,
                    {.single = {8192, 1}, .is_fast = true}, fast)};
}

}  // namespace clgauge
