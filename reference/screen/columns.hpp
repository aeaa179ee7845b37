// The arguments of a tile and their approximate truths, all as doubles.
#pragma once

#include "reference/function.hpp"
#include "reference/screen/tile.hpp"

namespace clgauge::screen {

using Column = std::array<double, kTileSize>;

// The truth of a double needs more bits and more range than a double has. So it is held as the sum
// of two, times one of these scales, which keep both clear of underflow and overflow.
inline constexpr double kScaleOfSmall = 0x1p200;
inline constexpr double kScaleOfLarge = 0x1p-8;
inline constexpr int kLeastLargeExponent = -500;
// Beyond these, only the side matters.
inline constexpr int kLeastExponent = -1130;
inline constexpr int kGreatestExponent = 1028;

struct alignas(64) Columns {
  std::array<Column, kMaxArity> arguments{};
  Column truth{};
  // Only for results that are doubles.
  Column remainder{};
  Column scale{};
};

enum class Accuracy : std::uint8_t {
  Exact,    // or rounded to odd
  Rounded,  // one rounding
  Library,  // within 16 units of the wider type's last place
  Power,    // as Library for doubles; within 1024 units for the others, where speed matters more
};

struct Approximator {
  // Fills in the truths.
  void (*run)(Columns& tile, const Function& function, const Format& type);
  Accuracy accuracy;
};

// In long double, one input at a time.
Approximator approximator_of_doubles(const Function& function);

}  // namespace clgauge::screen
