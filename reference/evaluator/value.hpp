// What the evaluator knows of one register or memory cell.
#pragma once

#include <optional>
#include <variant>

#include "reference/evaluator/scalar.hpp"

namespace clgauge::evaluator {

// An object's number in the top 16 bits, and below them an offset that may be negative.
using Address = std::uint64_t;
// An index into the program's locations; 0 is nowhere.
using Location = std::uint32_t;

inline constexpr Address kOffsetBias = Address{1} << 47U;
constexpr Address address_of(std::size_t object) { return (Address{object} << 48U) + kOffsetBias; }
constexpr std::size_t object_at(Address address) { return address >> 48U; }
constexpr std::int64_t offset_at(Address address) {
  return static_cast<std::int64_t>(address - address_of(object_at(address)));
}

// Came from memory that nothing wrote, or from nowhere.
struct Unwritten {
  Address source = 0;
};

// The bit patterns from `first` to `first + span`, wrapping around.
struct Integers {
  Bits first = 0;
  Bits span = 0;
};

// The values from `low` to `high`, where -0 is below +0. There are none if low > high.
struct Floats {
  double low = kInfinity;
  double high = -kInfinity;
  bool nan = false;
  // A sum that a compiler may reorder: how many terms, the sum of their magnitudes, and, if all
  // are known exactly, a power of two that divides them.
  float terms = 0;
  double mass = 0;
  double quantum = 0;
  // The value before its last rounding, which contraction may leave out; of a sum, before all.
  Interval unrounded{low, high};

  static Floats point(double value) {
    return std::isnan(value) ? Floats{.nan = true} : Floats{value, value};
  }
  static Floats anything() { return {-kInfinity, kInfinity, true}; }

  [[nodiscard]] bool has_numbers() const { return low <= high; }
  [[nodiscard]] bool is_point() const {
    return !nan && low == high && std::signbit(low) == std::signbit(high);
  }
  [[nodiscard]] bool is_finite() const { return !nan && std::isfinite(low) && std::isfinite(high); }
  [[nodiscard]] bool contains(double value) const;
  [[nodiscard]] double magnitude() const { return std::max(std::fabs(low), std::fabs(high)); }
  void include(double value);
  void include(const Floats& other);
};

// A real number as an unevaluated sum, to about 128 bits.
struct Precise {
  Real head = 0;
  Real tail = 0;
};

// What stands behind a value. These spread to everything computed from it.
using Marks = std::uint8_t;
inline constexpr Marks kComputed = 1;  // by a floating-point operation
inline constexpr Marks kRearranged =
    2;  // by several, which unsafe math may replace with any algebra
inline constexpr Marks kUnpromised = 4;  // by one that has no bound, so its range is a yardstick
inline constexpr Marks kBreach = 8;      // from a NaN or infinity that the options rule out
inline constexpr Marks kPerhapsUnwritten = 16;

// Bits are not converted when a program reinterprets them, so any content may stand for any type.
struct Value {
  std::variant<Unwritten, Integers, Floats, Precise> content;
  Marks marks = 0;
  Location origin = 0;  // where it was read unwritten, or where its range grew wide

  [[nodiscard]] bool is_unwritten() const { return content.index() == 0; }
  [[nodiscard]] Floats floats(Scalar type) const;
  [[nodiscard]] Integers integers(Scalar type) const;
  [[nodiscard]] std::optional<Bits> exact_bits(Scalar type) const;
};

// Either of two values.
Value either(const Value& a, const Value& b, Scalar type);

// Whether a range `width` across says nothing useful about numbers of the size `scale`.
inline bool is_too_wide(double width, double scale) {
  return !(width <= scale / 4) || std::isinf(width);
}

}  // namespace clgauge::evaluator
