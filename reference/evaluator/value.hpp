// What the evaluator knows of one register or memory cell.
#pragma once

#include <array>
#include <optional>
#include <variant>

#include "reference/dispute.hpp"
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

// The number of the object that is a restrict pointer; 0 for none.
using RestrictPointer = std::uint16_t;

// What a pointer may be used for, given where it came from.
struct Reach {
  // The offsets of the member or the row that it was taken from.
  std::uint32_t start = 0;
  std::uint32_t end = UINT32_MAX;
  RestrictPointer basis = 0;
  bool is_past_array = false;  // by a subscript
  bool has_strayed = false;    // it has pointed outside its object
};

struct Pointer {
  Address address = 0;
  Reach reach{};

  Pointer operator+(std::size_t bytes) const { return {address + bytes, reach}; }
};

struct Instruction;

struct UndefinedResult {
  const Instruction* operation = nullptr;
  std::array<double, 3> arguments{};
};

// Came from memory that nothing wrote, from an operation without a result, or from nowhere.
struct Unwritten {
  Address source = 0;
  UndefinedResult cause{};
};

// The bit patterns from `first` to `first + span`, wrapping around.
struct Integers {
  Bits first = 0;
  Bits span = 0;
  Reach reach{};  // if it is a pointer
};

// The values from `low` to `high`, where -0 is below +0. There are none if low > high.
struct Floats {
  double low = kInfinity;
  double high = -kInfinity;
  bool nan = false;
  bool is_intermediate = false;  // within an expression, so any operation may use `unrounded`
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
using Marks = std::uint32_t;
inline constexpr Marks kComputed = 1;  // by a floating-point operation
inline constexpr Marks kRearranged =
    2;  // by several, which unsafe math may replace with any algebra
inline constexpr Marks kUnpromised = 4;  // by one that has no bound, so its range is a yardstick
inline constexpr Marks kBreach = 8;      // from operands that the options or the language rule out
inline constexpr Marks kPerhapsUnwritten = 16;
inline constexpr Marks kUndefined = 32;  // perhaps, or with kBreach certainly: it may be anything
inline constexpr Marks kCustomary = 64;  // not defined, though drivers agree on it
inline constexpr Marks kExtreme = 128;  // from numbers far larger or smaller than most programs use
// Its range follows the stricter reading.
constexpr Marks mark_of(Dispute dispute) { return Marks{256} << static_cast<unsigned>(dispute); }
inline constexpr Marks kDisputed = (Marks{256} << kDisputes.size()) - 256;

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
