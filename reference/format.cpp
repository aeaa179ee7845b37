#include "reference/format.hpp"

#include <algorithm>
#include <bit>

namespace clgauge {
namespace {

constexpr int kDoubleFractionBits = 52;
constexpr Bits kDoubleExponentMask = 0x7ffULL << kDoubleFractionBits;

Bits sign_bit(const Format& format) { return Bits{1} << (8 * format.bytes - 1); }

Bits infinity_bits(const Format& format) {
  return sign_bit(format) - (Bits{1} << (format.precision - 1));
}

// The largest power of two that is not above a normal double's magnitude.
double binade(double value) {
  return std::bit_cast<double>(std::bit_cast<Bits>(value) & kDoubleExponentMask);
}

// The hardware rounds to nearest; a directed rounding is at most one step from that.
template <class Number>
double narrowed(Real value, Rounding mode) {
  const auto nearest = static_cast<Number>(value);
  if (mode == Rounding::Nearest || nearest == value) return nearest;
  const bool goes_up = mode == Rounding::Up || (mode == Rounding::TowardZero && value < 0);
  if (goes_up == (nearest > value)) return nearest;
  return std::nextafter(nearest, static_cast<Number>(goes_up ? kInfinity : -kInfinity));
}

// Turns a two's complement ordinal into sign and magnitude.
template <class Word>
Word flip_if_negative(Word ordinal, Word magnitude_mask) {
  return static_cast<Word>(ordinal < 0 ? ordinal ^ magnitude_mask : ordinal);
}

}  // namespace

Real round_to_integer(Real value, Rounding mode) {
  switch (mode) {
    case Rounding::TowardZero: return std::trunc(value);
    case Rounding::Up: return std::ceil(value);
    case Rounding::Down: return std::floor(value);
    case Rounding::Nearest: break;
  }
  return std::rint(value);
}

const Format& integer_format(std::size_t bytes, Format::Kind kind) {
  return *kIntegerFormats.at(2 * std::countr_zero(bytes) + (kind == Format::Kind::Signed ? 0 : 1));
}

Interval Format::limits() const {
  if (kind == Kind::Floating) return {-max_finite, max_finite};
  if (kind == Kind::Unsigned) return {0, static_cast<Real>(all_bits())};
  return {-static_cast<Real>(sign_bit(*this)), static_cast<Real>(sign_bit(*this) - 1)};
}

Real Format::value(Bits bits) const {
  if (kind == Kind::Floating) return decode(bits);
  return kind == Kind::Signed ? static_cast<Real>(ordinal(bits)) : static_cast<Real>(bits);
}

double Format::decode(Bits bits) const {
  if (is_integer()) return static_cast<double>(value(bits));
  if (this == &kDouble) return std::bit_cast<double>(bits);
  const Bits magnitude = bits & (sign_bit(*this) - 1);
  const Bits sign = (bits & sign_bit(*this)) != 0 ? sign_bit(kDouble) : 0;
  if (magnitude >> (precision - 1) == 0) {
    return std::bit_cast<double>(
        sign | std::bit_cast<Bits>(static_cast<double>(magnitude) * min_subnormal));
  }
  const Bits widened = magnitude << (kDoubleFractionBits + 1 - precision);
  if (magnitude >= infinity_bits(*this)) {
    return std::bit_cast<double>(sign | widened | kDoubleExponentMask);
  }
  const Bits rebias = static_cast<Bits>(kDouble.max_exponent - max_exponent) << kDoubleFractionBits;
  return std::bit_cast<double>(sign | (widened + rebias));
}

Bits Format::encode(Real value) const {
  if (this == &kDouble) return std::bit_cast<Bits>(static_cast<double>(value));
  if (this == &kFloat) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  if (is_integer()) {
    const Interval range = limits();
    const Real whole = std::isnan(value) ? 0 : std::clamp(std::rint(value), range.low, range.high);
    return whole < 0 ? at_ordinal(static_cast<std::int64_t>(whole)) : static_cast<Bits>(whole);
  }
  const Bits sign = std::signbit(value) ? sign_bit(*this) : 0;
  if (std::isnan(value)) return sign | infinity_bits(*this) | Bits{1} << (precision - 2);
  const double magnitude = std::fabs(round(value));
  if (std::isinf(magnitude)) return sign | infinity_bits(*this);
  if (magnitude < min_normal) return sign | static_cast<Bits>(magnitude / min_subnormal);
  const Bits above_min_normal = std::bit_cast<Bits>(magnitude) - std::bit_cast<Bits>(min_normal);
  return sign | ((above_min_normal >> (kDoubleFractionBits + 1 - precision)) +
                 (Bits{1} << (precision - 1)));
}

double Format::round(Real value, Rounding mode) const {
  if (!std::isfinite(value)) return static_cast<double>(value);
  if (this == &kFloat) return narrowed<float>(value, mode);
  if (this == &kDouble) return narrowed<double>(value, mode);
  const Real step = ulp(value);
  const Real rounded = round_to_integer(value / step, mode) * step;
  if (std::fabs(rounded) <= max_finite) return static_cast<double>(rounded);
  const bool outward =
      mode == Rounding::Nearest || mode == (value > 0 ? Rounding::Up : Rounding::Down);
  const double magnitude = outward ? kInfinity : max_finite;
  return value > 0 ? magnitude : -magnitude;
}

Real Format::ulp(Real value) const {
  const Real magnitude = std::min<Real>(std::fabs(value), max_finite);
  if (is_integer() || !(magnitude > min_normal)) return min_subnormal;
  // Narrowing may round up to a power of two, which the halving undoes as well.
  Real power = binade(static_cast<double>(magnitude));
  if (power >= magnitude) power /= 2;
  return power / static_cast<Real>(Bits{1} << (precision - 1));
}

std::int64_t Format::ordinal(Bits bits) const {
  if (kind == Kind::Unsigned) return static_cast<std::int64_t>(bits);
  if (kind == Kind::Signed) {
    return static_cast<std::int64_t>(((bits & all_bits()) ^ sign_bit(*this)) - sign_bit(*this));
  }
  const auto magnitude = static_cast<std::int64_t>(bits & (sign_bit(*this) - 1));
  return (bits & sign_bit(*this)) != 0 ? -magnitude - 1 : magnitude;
}

Bits Format::at_ordinal(std::int64_t ordinal) const {
  if (is_integer()) return static_cast<Bits>(ordinal) & all_bits();
  return flip_if_negative(ordinal, static_cast<std::int64_t>(sign_bit(*this) - 1)) & all_bits();
}

void Format::store_run(std::byte* column, std::size_t index, std::int64_t ordinal,
                       std::size_t count) const {
  const auto store_words = [&]<class Word>(Word start) {
    std::byte* const first = column + index * sizeof start;
    for (std::size_t i = 0; i < count; ++i) {
      const Word bits = flip_if_negative(static_cast<Word>(start + static_cast<Word>(i)),
                                         std::numeric_limits<Word>::max());
      std::memcpy(first + i * sizeof bits, &bits, sizeof bits);
    }
  };
  if (bytes == 4) return store_words(static_cast<std::int32_t>(ordinal));
  return bytes == 8 ? store_words(ordinal) : store_words(static_cast<std::int16_t>(ordinal));
}

bool is_signalling(double value) {
  constexpr Bits kQuietBit = Bits{1} << (kDoubleFractionBits - 1);
  return std::isnan(value) && (std::bit_cast<Bits>(value) & kQuietBit) == 0;
}

}  // namespace clgauge
