#include "reference/evaluator/value.hpp"

#include <algorithm>

namespace clgauge::evaluator {
namespace {

bool is_below(double a, double b) {
  return a < b || (a == b && std::signbit(a) && !std::signbit(b));
}

// From the start of `a` far enough to hold `b` too.
Integers reaching(const Integers& a, const Integers& b, Bits mask) {
  const __uint128_t reach = __uint128_t{(b.first - a.first) & mask} + b.span;
  return {a.first, static_cast<Bits>(std::clamp<__uint128_t>(reach, a.span, mask))};
}

}  // namespace

bool Floats::contains(double value) const {
  return std::isnan(value) ? nan : !is_below(value, low) && !is_below(high, value);
}

void Floats::include(double value) {
  nan |= std::isnan(value);
  if (is_below(value, low)) low = value;
  if (is_below(high, value)) high = value;
  unrounded.low = std::min<Real>(unrounded.low, value);
  unrounded.high = std::max<Real>(unrounded.high, value);
}

void Floats::include(const Floats& other) {
  nan |= other.nan;
  if (!other.has_numbers()) return;
  include(other.low);
  include(other.high);
  unrounded = {std::min(unrounded.low, other.unrounded.low),
               std::max(unrounded.high, other.unrounded.high)};
}

Floats Value::floats(Scalar type) const {
  if (const auto* const range = std::get_if<Floats>(&content)) return *range;
  const Format& format = type.format();
  if (const auto* const real = std::get_if<Precise>(&content))
    return Floats::point(
        format.round(real->tail == 0 ? real->head : sum_to_odd(real->head, real->tail)));
  const Integers bits = integers(type);
  if (bits.span == 0) return Floats::point(format.decode(bits.first));
  const Bits last = (bits.first + bits.span) & type.mask();
  Floats range;
  range.include(format.decode(bits.first));
  range.include(format.decode(last));
  const bool keeps_sign = last > bits.first && (last ^ bits.first) <= type.mask() / 2;
  return keeps_sign && !range.nan ? range : Floats::anything();
}

Integers Value::integers(Scalar type) const {
  if (const auto* const range = std::get_if<Integers>(&content)) return *range;
  const Floats range = is_unwritten() ? Floats::anything() : floats(type);
  // No rule fixes the bits of a NaN.
  if (range.nan || std::signbit(range.low) != std::signbit(range.high)) return {0, type.mask()};
  const auto [first, last] =
      std::minmax({type.format().encode(range.low), type.format().encode(range.high)});
  return {first, last - first};
}

std::optional<Bits> Value::exact_bits(Scalar type) const {
  const Integers range = integers(type);
  return range.span == 0 ? std::optional(range.first) : std::nullopt;
}

Value either(const Value& a, const Value& b, Scalar type) {
  if (a.is_unwritten() != b.is_unwritten()) {
    Value written = a.is_unwritten() ? b : a;
    written.marks |= kPerhapsUnwritten;
    return written;
  }
  Value both{a.content, static_cast<Marks>(a.marks | b.marks), std::max(a.origin, b.origin)};
  if (a.is_unwritten()) return both;
  if (type.floating) {
    Floats range;
    range.include(a.floats(type));
    range.include(b.floats(type));
    both.content = range;
  } else {
    const Integers x = a.integers(type);
    const Integers y = b.integers(type);
    both.content = std::ranges::min(reaching(x, y, type.mask()), reaching(y, x, type.mask()), {},
                                    &Integers::span);
  }
  return both;
}

}  // namespace clgauge::evaluator
