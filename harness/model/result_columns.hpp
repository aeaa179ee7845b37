// What one launch returned.
#pragma once

#include <array>
#include <vector>

#include "reference/screen/tile.hpp"

namespace clgauge {

inline constexpr std::size_t kMaxResults = 2;

struct ResultColumns {
  // In the device's format, readable up to a whole number of tiles.
  std::array<const std::byte*, kMaxResults> columns{};
  // A mask per tile, of the results that the kernel never wrote. May be empty if it wrote all.
  std::array<std::vector<TileMask>, kMaxResults> unwritten{};

  [[nodiscard]] bool is_unwritten(std::size_t result, std::size_t i) const {
    return unwritten_in_tile(result, i / kTileSize).test(i % kTileSize);
  }
  [[nodiscard]] TileMask unwritten_in_tile(std::size_t result, std::size_t tile) const {
    return unwritten[result].empty() ? TileMask{} : unwritten[result][tile];
  }
};

}  // namespace clgauge
