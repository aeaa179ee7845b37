// The number formats that built-ins take and return: their grids, bit patterns and ulps.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "reference/real.hpp"

namespace clgauge {

using Bits = std::uint64_t;

enum class Rounding : std::uint8_t { Nearest, TowardZero, Up, Down };

Real round_to_integer(Real value, Rounding mode);

// A value of any format but long and ulong is held in a double, which is exact. Formats are
// compared by address.
struct Format {
  enum class Kind : std::uint8_t { Floating, Signed, Unsigned };

  std::string_view name;
  std::size_t bytes;
  int precision;
  int min_exponent;
  int max_exponent;
  double min_subnormal;
  double min_normal;
  double max_finite;
  Kind kind = Kind::Floating;

  [[nodiscard]] bool is_integer() const { return kind != Kind::Floating; }
  // From the lowest finite value to the highest.
  [[nodiscard]] Interval limits() const;
  // Exact for every format.
  [[nodiscard]] Real value(Bits bits) const;
  // A signalling NaN stays signalling.
  [[nodiscard]] double decode(Bits bits) const;
  // The nearest value's bit pattern. Integers saturate.
  [[nodiscard]] Bits encode(Real value) const;
  [[nodiscard]] double round(Real value, Rounding mode = Rounding::Nearest) const;
  // OpenCL C 7.4: at a power of two, the smaller of the two gaps.
  [[nodiscard]] Real ulp(Real value) const;
  // The number that would follow the largest one if exponents went on; infinity stands for it.
  [[nodiscard]] Real overflow() const { return max_finite + ulp(max_finite); }
  [[nodiscard]] bool is_subnormal(Real value) const {
    return value != 0 && std::fabs(value) < min_normal;
  }

  // Neighbouring values have neighbouring ordinals: +0 is 0 and, in a floating format, -0 is -1.
  [[nodiscard]] std::int64_t ordinal(Bits bits) const;
  [[nodiscard]] Bits at_ordinal(std::int64_t ordinal) const;
  [[nodiscard]] Bits all_bits() const { return ~Bits{0} >> (64 - 8 * bytes); }

  [[nodiscard]] Bits load(const std::byte* column, std::size_t index) const;
  void store(std::byte* column, std::size_t index, Bits bits) const;
  // Stores `count` neighbouring floating values, from `ordinal` upward.
  void store_run(std::byte* column, std::size_t index, std::int64_t ordinal,
                 std::size_t count) const;
};

inline constexpr Format kHalf{"half", 2, 11, -14, 15, 0x1p-24, 0x1p-14, 0x1.ffcp15};
inline constexpr Format kFloat{"float", 4, 24, -126, 127, 0x1p-149, 0x1p-126, 0x1.fffffep127};
inline constexpr Format kDouble{"double", 8,         53,        -1022,
                                1023,     0x1p-1074, 0x1p-1022, 0x1.fffffffffffffp1023};

// An integer is described as one wide binade whose ulp is 1, so that the same rules measure it.
inline constexpr Format kInt{"int", 4, 41, 40, 40, 1, 0, 0x1p41 - 1, Format::Kind::Signed};

constexpr Format like_int(std::string_view name, std::size_t bytes, Format::Kind kind) {
  return {name, bytes, 66, 65, 65, 1, 0, 0x1p66, kind};
}

inline constexpr Format kChar = like_int("char", 1, Format::Kind::Signed);
inline constexpr Format kUchar = like_int("uchar", 1, Format::Kind::Unsigned);
inline constexpr Format kShort = like_int("short", 2, Format::Kind::Signed);
inline constexpr Format kUshort = like_int("ushort", 2, Format::Kind::Unsigned);
inline constexpr Format kUint = like_int("uint", 4, Format::Kind::Unsigned);
inline constexpr Format kLong = like_int("long", 8, Format::Kind::Signed);
inline constexpr Format kUlong = like_int("ulong", 8, Format::Kind::Unsigned);

inline constexpr std::array kFloatingFormats{&kFloat, &kDouble, &kHalf};
inline constexpr std::array kIntegerFormats{&kChar, &kUchar, &kShort, &kUshort,
                                            &kInt,  &kUint,  &kLong,  &kUlong};
inline constexpr std::array kAllFormats{&kFloat,  &kDouble, &kHalf, &kChar, &kUchar, &kShort,
                                        &kUshort, &kInt,    &kUint, &kLong, &kUlong};

const Format& integer_format(std::size_t bytes, Format::Kind kind);

bool is_signalling(double value);

// Each size is spelled out so that it compiles to one move.
inline Bits Format::load(const std::byte* column, std::size_t index) const {
  const auto read = [&](auto word) {
    std::memcpy(&word, column + index * sizeof word, sizeof word);
    return Bits{word};
  };
  if (bytes == 4) return read(std::uint32_t{});
  if (bytes == 8) return read(std::uint64_t{});
  return bytes == 2 ? read(std::uint16_t{}) : read(std::uint8_t{});
}

inline void Format::store(std::byte* column, std::size_t index, Bits bits) const {
  const auto write = [&](auto word) {
    std::memcpy(column + index * sizeof word, &word, sizeof word);
  };
  if (bytes == 4) return write(static_cast<std::uint32_t>(bits));
  if (bytes == 8) return write(bits);
  if (bytes == 2) return write(static_cast<std::uint16_t>(bits));
  write(static_cast<std::uint8_t>(bits));
}

}  // namespace clgauge
