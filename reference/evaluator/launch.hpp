// The work-items and arguments that a kernel is run with.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "reference/evaluator/data_type.hpp"

namespace clgauge::evaluator {

using Extent = std::array<std::size_t, 3>;

constexpr std::size_t volume(const Extent& extent) { return extent[0] * extent[1] * extent[2]; }

// The coordinates of the `index`th place, x varying fastest.
constexpr Extent coordinates(std::size_t index, const Extent& extent) {
  return {index % extent[0], index / extent[0] % extent[1], index / extent[0] / extent[1]};
}

constexpr std::size_t linear_index(const Extent& place, const Extent& extent) {
  return (place[2] * extent[1] + place[1]) * extent[0] + place[0];
}

struct Argument {
  std::size_t size = 0;
  std::vector<std::byte>
      bytes;  // empty for local memory, and for a buffer that the host leaves unwritten
  Space space = Space::Global;
};

struct Launch {
  std::size_t dimensions = 1;
  Extent global{1, 1, 1};
  Extent local{1, 1, 1};
  std::vector<Argument> arguments{};

  [[nodiscard]] Extent groups() const {
    return {global[0] / local[0], global[1] / local[1], global[2] / local[2]};
  }
  [[nodiscard]] std::size_t group_of(std::size_t item) const {
    const Extent place = coordinates(item, global);
    return linear_index({place[0] / local[0], place[1] / local[1], place[2] / local[2]}, groups());
  }
};

}  // namespace clgauge::evaluator
