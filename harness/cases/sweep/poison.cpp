#include "harness/cases/sweep/poison.hpp"

#include <algorithm>

namespace clgauge {
namespace {

template <class Word>
std::size_t count_of(const std::byte* column, std::size_t count, Bits value) {
  std::uint32_t found = 0;
  for (std::size_t i = 0; i < count; ++i) {
    Word word = 0;
    std::memcpy(&word, column + i * sizeof word, sizeof word);
    found += word == static_cast<Word>(value) ? 1 : 0;
  }
  return found;
}

std::size_t count_poison(const Format& format, const std::byte* column, std::size_t count,
                         std::size_t which) {
  const Bits poison = poison_bits(format.bytes, which);
  if (format.bytes == 4) return count_of<std::uint32_t>(column, count, poison);
  if (format.bytes == 8) return count_of<std::uint64_t>(column, count, poison);
  return format.bytes == 2 ? count_of<std::uint16_t>(column, count, poison)
                           : count_of<std::uint8_t>(column, count, poison);
}

TileMask poisoned(const Format& format, const std::byte* tile, std::size_t count,
                  std::size_t which) {
  const std::size_t found = count_poison(format, tile, count, which);
  if (found == 0 || found == count) return TileMask::first(found);
  TileMask mask;
  for (std::size_t i = 0; i < count; ++i) {
    if (format.load(tile, i) == poison_bits(format.bytes, which)) mask.set(i);
  }
  return mask;
}

}  // namespace

bool holds_poison(const Format& format, const std::byte* column, std::size_t count) {
  return count_poison(format, column, count, 0) != 0;
}

std::vector<TileMask> kept_both_poisons(const Format& format, const std::byte* first,
                                        const std::byte* second, std::size_t count) {
  std::vector<TileMask> masks;
  for (std::size_t i = 0; i < count; i += kTileSize) {
    const std::size_t length = std::min(kTileSize, count - i);
    masks.push_back(poisoned(format, first + i * format.bytes, length, 0) &
                    poisoned(format, second + i * format.bytes, length, 1));
  }
  return masks;
}

}  // namespace clgauge
