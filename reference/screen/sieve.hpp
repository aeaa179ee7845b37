// A rule reduced to a few comparisons without branches. It errs only toward "not clear".
#pragma once

#include "reference/screen/lanes.hpp"
#include "reference/screen/screen.hpp"

namespace clgauge::screen {

template <class V>
class Sieve {
 public:
  using Number = typename Lanes<V>::Number;

  Sieve(const Rule& rule, Number margin, UlpError slack, const QuietErrors& quiet)
      : format_(rule.result_format()),
        relaxed_(rule.relaxed != nullptr ? *rule.relaxed : Relaxed{}),
        overflow_(static_cast<Number>(rule.result_format().overflow())),
        ulps_per_binade_(static_cast<Number>(Bits{1} << (format_.precision - 1))),
        ulps_(rule.bound.kind == Bound::Kind::None ? kInfinity
              : rule.rounds_once()                 ? 0.5
                                                   : rule.bound.ulps),
        margin_(margin),
        slack_(slack),
        quiet_(quiet),
        flushes_(rule.flushes && &rule.result_format() != &kInt),
        ignores_zero_sign_(rule.ignores_zero_sign || &rule.result_format() == &kInt),
        truncates_(!rule.may_round_to_nearest) {}

  [[nodiscard]] auto clearly_permitted(V x, V truth, V got) const {
    const Measure m = measure(x, truth, got);
    auto close = m.error < m.limit;
    if (truncates_)
      close = close && m.aligned <= m.magnitude * (1 - margin_) && m.aligned < kInfinity;
    // An exact zero or infinity may be prescribed, so only that very value is clear.
    const auto sign_agrees = ignores_zero_sign_ ? got == 0 : copysign(all(1), m.aligned) > 0;
    close = close && (got == 0 ? sign_agrees : truth != 0);
    close = close && (m.magnitude < kInfinity || m.aligned == kInfinity);
    auto permitted = (close && m.error < quiet_.permitted) || (is_nan(truth) && is_nan(got));
    if (flushes_) {
      permitted =
          permitted || (got == 0 && truth != 0 && m.magnitude < format_.min_normal * kJustBelow);
    }
    return permitted;
  }

  [[nodiscard]] auto clearly_broken(V x, V truth, V got) const {
    const Measure m = measure(x, truth, got);
    // Twice the limit, because the ulp may be twice the one measured with.
    V limit = 2 * (m.limit + slack_) + (relaxed_.grows_with_x ? 2 : 0);
    if (flushes_) limit += got == 0 ? m.inverse_ulp * format_.min_normal : all(0);
    auto broken = m.error > limit * (2 - kJustBelow) && m.error < quiet_.broken;
    if (quiet_.nan_mismatch && ulps_ < kInfinity) broken = broken || is_nan(truth) != is_nan(got);
    return broken;
  }

 private:
  // Far outside every margin, far inside every ulp that matters.
  static constexpr Number kJustBelow = 1 - 0x1p-40;

  struct Measure {
    V magnitude;    // of the truth
    V aligned;      // the result, times the truth's sign
    V inverse_ulp;  // for the smaller ulp, if the truth is near a power of two
    V error;        // in those ulps, rounded up; NaN if either value is
    V limit;
  };

  static V all(Number value) { return Lanes<V>::all(value); }
  static auto is_nan(V x) { return !(fabs(x) <= kInfinity); }
  // Both keep a NaN.
  static V at_most(V x, Number limit) { return x > limit ? all(limit) : x; }
  static V at_least(V x, Number limit) { return x < limit ? all(limit) : x; }

  [[nodiscard]] [[gnu::always_inline]] Measure measure(V x, V truth, V got) const {
    Measure m;
    m.magnitude = fabs(truth);
    m.aligned = got * copysign(all(1), truth);
    const V binade_of =
        at_least(at_most(m.magnitude, format_.max_finite) * kJustBelow, lowest_binade());
    m.inverse_ulp = inverse_binade(binade_of) * ulps_per_binade_;
    const V reach = m.aligned == kInfinity ? all(overflow_) : all(2 * overflow_);
    const V distance = at_least(at_most(m.aligned, overflow_), -overflow_) -
                       (m.magnitude > reach ? reach : m.magnitude);
    m.error = at_most(fabs(distance) * m.inverse_ulp, kLargestError) * (2 - kJustBelow) + slack_;
    m.limit = all(ulps_);
    if (relaxed_.grows_with_x) m.limit += at_least(2 * fabs(x) - 1, 0);
    if (relaxed_.absolute != 0) {
      const auto applies = x >= static_cast<Number>(relaxed_.absolute_on.low) &&
                           x <= static_cast<Number>(relaxed_.absolute_on.high);
      m.limit = applies ? m.inverse_ulp * relaxed_.absolute : m.limit;
    }
    return m;
  }

  [[nodiscard]] Number lowest_binade() const { return ulps_per_binade_ * format_.min_subnormal; }

  Format format_;  // copies, so that the loops keep them in registers
  Relaxed relaxed_;
  Number overflow_;
  Number ulps_per_binade_;
  Number ulps_;
  Number margin_;
  Number slack_;
  QuietErrors quiet_;
  bool flushes_;
  bool ignores_zero_sign_;
  bool truncates_;
};

}  // namespace clgauge::screen
