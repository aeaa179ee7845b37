#include "harness/judge/yardstick.hpp"

#include <algorithm>

#include "harness/judge/conclusion.hpp"

namespace clgauge {
namespace {

// A shortcut may act as if each argument had only about ten bits.
constexpr Real kArgumentDoubt = 0x1p-10;
constexpr Interval kNarrowMagnitudes{0x1p-12, 0x1p7};
constexpr Interval kWideMagnitudes{0x1p-24, 0x1p24};

// The gap between 1 and the next number.
Real epsilon_of(const Format& format) { return format.ulp(1.5); }

Interval moderate_magnitudes(const Overload& overload, const Format& format) {
  const Function& function = *overload.function;
  Interval range = overload.operands.size() > 1 ? kNarrowMagnitudes : kWideMagnitudes;
  // Shortcuts reduce large angles badly.
  if (function.periodic_in_pi ||
      (function.relaxed && function.relaxed->magnitudes.high < kNarrowMagnitudes.high))
    range.high = kNarrowMagnitudes.high;
  if (format.is_integer()) return {1, range.high};
  // A sum of a few squares must neither overflow nor underflow.
  const Real limit = std::ldexp(Real{1}, format.max_exponent / 2 - 1);
  return {std::max(range.low, 1 / limit), std::min(range.high, limit)};
}

bool takes_negatives(const Overload& overload, std::size_t position) {
  return overload.function->everyday[position].low < 0;
}

// How far the truth moves when one operand is a little larger or smaller.
Real sway(const CallRule& rule, LaneOperands operands, ResultLane which, std::size_t position,
          Real truth) {
  const Format& format = *rule.overload().operands[position].format;
  const LaneOperands given = operands;
  const Real doubt = std::max(kArgumentDoubt, 4 * epsilon_of(format));
  Real largest = 0;
  for (const Real factor : {1 - doubt, 1 + doubt}) {
    for (std::size_t lane = 0; lane < kMaxWidth; ++lane)
      operands[lane][position] = format.encode(format.value(given[lane][position]) * factor);
    largest = std::fmax(largest, std::fabs(rule.truth(operands, which) - truth));
  }
  return largest;
}

// A formula such as exp(x) - 1 is only as exact as a number near 1. A float's rule allows for that.
Real least_margin(const Function& function, const Format& format) {
  const bool may_be_derived =
      &format != &kFloat && function.relaxed && function.relaxed->derived != nullptr;
  return may_be_derived ? 4 * epsilon_of(format) : format.min_normal;
}

}  // namespace

bool is_moderate(const Overload& overload, const LaneOperands& operands, std::size_t lane,
                 bool allows_zeros) {
  const std::span<const Operands> lanes = overload.mixes_lanes()
                                              ? std::span(operands).first(overload.width)
                                              : std::span(operands).subspan(lane, 1);
  for (std::size_t i = 0; i < overload.operands.size(); ++i) {
    const Format& format = *overload.operands[i].format;
    const Interval magnitudes = moderate_magnitudes(overload, format);
    const auto is_moderate_in = [&](const Operands& of_lane) {
      const Real value = format.value(of_lane[i]);
      return value == 0
                 ? allows_zeros
                 : magnitudes.contains(takes_negatives(overload, i) ? std::fabs(value) : value);
    };
    if (!std::ranges::all_of(lanes, is_moderate_in)) return false;
  }
  return true;
}

Operands draw_moderate(const Overload& overload, Random& random) {
  Operands operands{};
  for (std::size_t i = 0; i < overload.operands.size(); ++i) {
    const Format& format = *overload.operands[i].format;
    Interval range = moderate_magnitudes(overload, format);
    // Most functions have done all that they do within the narrower range.
    if (random.coin()) {
      range = {std::max(range.low, kNarrowMagnitudes.low),
               std::min(range.high, kNarrowMagnitudes.high)};
    }
    const double exponent =
        std::ilogb(range.low) + std::ilogb(range.high / range.low) * random.fraction();
    // Not exp2, whose last bit differs between C libraries.
    const double magnitude =
        std::ldexp(1 + (exponent - std::floor(exponent)), static_cast<int>(std::floor(exponent)));
    operands[i] =
        format.encode(takes_negatives(overload, i) && random.coin() ? -magnitude : magnitude);
  }
  return operands;
}

bool leaves_moderate_arguments_open(const Rule& rule) {
  return !rule.binds() || rule.bound.kind == Bound::Kind::None ||
         rule.magnitudes.high < kNarrowMagnitudes.high;
}

std::optional<Interval> missed_range(const CallRule& rule, const LaneOperands& operands,
                                     ResultLane which, Bits got) {
  const Overload& overload = rule.overload();
  const Format& format = *overload.results[which.result].format;
  const Real truth = rule.truth(operands, which);
  const Real size = std::fabs(truth);
  // Near the ends of a format shortcuts flush and overflow, and one for doubles may work in float.
  const Format& narrowest = &format == &kDouble ? kFloat : format;
  if (size != 0 && !(size >= 4 * narrowest.min_normal && size <= narrowest.max_finite / 4))
    return std::nullopt;
  Real margin = std::max(kPlainFraction * size, least_margin(*overload.function, format));
  if (std::fabs(format.value(got) - truth) <= margin) return std::nullopt;
  Real swayed = 0;
  for (std::size_t i = 0; i < overload.operands.size(); ++i) {
    if (!overload.operands[i].format->is_integer()) swayed += sway(rule, operands, which, i, truth);
  }
  margin = std::max(margin, swayed);
  const Interval range{truth - margin, truth + margin};
  return range.contains(format.value(got)) ? std::nullopt : std::optional(range);
}

}  // namespace clgauge
