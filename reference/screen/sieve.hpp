// A rule reduced to a few comparisons without branches. It errs only toward "not clear".
#pragma once

#include "reference/screen/columns.hpp"
#include "reference/screen/lanes.hpp"
#include "reference/screen/screen.hpp"

namespace clgauge::screen {

// Where a format's range ends, on the scale of the truths.
struct RangeEnds {
  double min_subnormal;
  double min_normal;
  double max_finite;
  double overflow;
  double rounds_to_infinity;
};

RangeEnds range_ends(const Format& format);

template <class V>
struct Comparison {
  V x;
  V truth;
  V remainder;  // of the truth
  V got;
};

template <class V>
class Sieve {
 public:
  Sieve(const Rule& rule, const RangeEnds& ends, double margin, UlpError slack,
        const QuietErrors& quiet)
      : ends_(ends),
        relaxed_(rule.relaxed != nullptr ? *rule.relaxed : Relaxed{}),
        ulps_per_binade_(static_cast<double>(Bits{1} << (rule.result_format().precision - 1))),
        ulps_(rule.bound.kind == Bound::Kind::None ? kInfinity
              : rule.rounds_once()                 ? 0.5
                                                   : rule.bound.ulps),
        ulp_doubt_(rule.result_format().is_integer() ? 1 : 2),
        margin_(margin),
        slack_(slack),
        quiet_(quiet),
        flushes_(rule.flushes && &rule.result_format() != &kInt),
        ignores_zero_sign_(rule.ignores_zero_sign || &rule.result_format() == &kInt),
        truncates_(!rule.may_round_to_nearest),
        disputes_tiny_(flushes_ && rule.disputes_subnormals()),
        disputes_size_(rule.function->returns_a_sign) {}

  [[nodiscard]] auto clearly_permitted(const Comparison<V>& values) const {
    const auto& [x, truth, remainder, got] = values;
    const Measure m = measure(values);
    auto close = m.error < m.limit;
    if (truncates_)
      close = close && m.aligned <= m.magnitude * (1 - margin_) && m.aligned < kInfinity;
    // An exact zero or infinity may be prescribed, so only that very value is clear.
    const auto sign_agrees = ignores_zero_sign_ ? got == 0 : copysign(all(1), m.aligned) > 0;
    close = close && (got == 0 ? sign_agrees || (truth != 0 && m.limit > 0.5) : truth != 0);
    close = close && (m.magnitude < kInfinity || m.aligned == kInfinity);
    auto permitted = (close && m.error < quiet_.permitted) || (is_nan(truth) && is_nan(got));
    if (flushes_) {
      permitted =
          permitted || (got == 0 && truth != 0 && m.magnitude < ends_.min_normal * kJustBelow);
    }
    return permitted;
  }

  [[nodiscard]] auto clearly_broken(const Comparison<V>& values) const {
    const auto& [x, truth, remainder, got] = values;
    const Measure m = measure(values);
    V limit = ulp_doubt_ * (m.limit + slack_) + (relaxed_.ulps_per_x != 0 ? 2 : 0);
    if (flushes_) limit += got == 0 ? m.inverse_ulp * ends_.min_normal : all(0);
    auto broken = m.error > limit * (2 - kJustBelow) && m.error < quiet_.broken;
    if (disputes_tiny_)
      broken =
          broken && (m.magnitude * kJustBelow > ends_.min_normal || fabs(got) > ends_.min_normal);
    if (disputes_size_) broken = broken && (m.aligned <= 0 || truth == 0);
    if (quiet_.nan_mismatch && ulps_ < kInfinity) broken = broken || is_nan(truth) != is_nan(got);
    return broken;
  }

  [[nodiscard]] auto is_nan_mismatch(const Comparison<V>& values) const {
    return is_nan(values.truth) || is_nan(values.got);
  }

  [[nodiscard]] auto is_plain_mismatch(const Comparison<V>& values) const {
    const V magnitude = fabs(values.truth);
    return magnitude * kJustBelow > ends_.min_normal ||
           (2 * magnitude < ends_.min_subnormal * kJustBelow && values.got != 0);
  }

 private:
  // Far outside every margin, far inside every ulp that matters.
  static constexpr double kJustBelow = 1 - 0x1p-40;

  struct Measure {
    V magnitude;    // of the truth
    V aligned;      // the result, times the truth's sign
    V inverse_ulp;  // for the smaller ulp, if the truth is near a power of two
    V error;        // in those ulps, rounded up; NaN if either value is
    V limit;
  };

  static V all(double value) { return Lanes<V>::all(value); }
  static auto is_nan(V x) { return !(fabs(x) <= kInfinity); }
  // Both keep a NaN.
  static V at_most(V x, double limit) { return x > limit ? all(limit) : x; }
  static V at_least(V x, double limit) { return x < limit ? all(limit) : x; }

  [[nodiscard]] [[gnu::always_inline]] Measure measure(const Comparison<V>& values) const {
    const auto& [x, truth, remainder, got] = values;
    Measure m;
    m.magnitude = fabs(truth);
    m.aligned = got * copysign(all(1), truth);
    const V binade_of =
        at_least(at_most(m.magnitude, ends_.max_finite) * kJustBelow, lowest_binade());
    m.inverse_ulp = inverse_binade(binade_of) * ulps_per_binade_;
    const V reach = m.aligned == kInfinity ? all(ends_.overflow) : all(2 * ends_.overflow);
    const V result = at_least(at_most(m.aligned, ends_.overflow), -ends_.overflow);
    const V distance = m.magnitude > reach
                           ? result - reach
                           : result - m.magnitude - remainder * copysign(all(1), truth);
    m.error = at_most(fabs(distance) * m.inverse_ulp, kLargestError) * (2 - kJustBelow) + slack_;
    m.limit = all(ulps_);
    if (relaxed_.ulps_per_x != 0) m.limit += at_least(relaxed_.ulps_per_x * fabs(x) - 1, 0);
    if (relaxed_.absolute != 0) {
      const auto applies = x >= static_cast<double>(relaxed_.absolute_on.low) &&
                           x <= static_cast<double>(relaxed_.absolute_on.high);
      m.limit = applies ? m.inverse_ulp * relaxed_.absolute : m.limit;
    }
    return m;
  }

  [[nodiscard]] double lowest_binade() const { return ulps_per_binade_ * ends_.min_subnormal; }

  RangeEnds ends_;  // copies, so that the loops keep them in registers
  Relaxed relaxed_;
  double ulps_per_binade_;
  double ulps_;
  double ulp_doubt_;  // the ulp may be this many times the one measured with
  double margin_;
  double slack_;
  QuietErrors quiet_;
  bool flushes_;
  bool ignores_zero_sign_;
  bool truncates_;
  bool disputes_tiny_;
  bool disputes_size_;
};

}  // namespace clgauge::screen
