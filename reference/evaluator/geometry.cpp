#include "reference/evaluator/geometry.hpp"

#include <algorithm>

namespace clgauge::evaluator {
namespace {

Interval times(const Interval& a, const Interval& b) {
  const auto [low, high] =
      std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return {low, high};
}

Interval plus(const Interval& a, const Interval& b) { return {a.low + b.low, a.high + b.high}; }
Interval minus(const Interval& a, const Interval& b) { return {a.low - b.high, a.high - b.low}; }

}  // namespace

Interval geometric_truth(std::string_view name, std::size_t lane, std::span<const Interval> x,
                         std::span<const Interval> y) {
  if (name == "cross") {
    const std::size_t next = (lane + 1) % 3;
    const std::size_t last = (lane + 2) % 3;
    return lane == 3 ? Interval{0, 0} : minus(times(x[next], y[last]), times(x[last], y[next]));
  }
  Interval sum{0, 0};
  for (std::size_t i = 0; i < x.size(); ++i) {
    const Interval side = name.ends_with("distance") ? minus(x[i], y[i]) : x[i];
    sum = plus(sum, times(side, name == "dot" ? y[i] : side));
  }
  if (name == "dot") return sum;
  const Interval length{std::sqrt(std::max<Real>(sum.low, 0)), std::sqrt(sum.high)};
  if (!name.ends_with("normalize")) return length;
  if (length.high == 0) return x[lane];
  return length.low == 0 ? Interval{-1, 1} : times(x[lane], {1 / length.high, 1 / length.low});
}

}  // namespace clgauge::evaluator
