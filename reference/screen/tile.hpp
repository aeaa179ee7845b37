// A tile is the run of inputs that the screen handles at once: small enough for the L1 cache.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace clgauge {

inline constexpr std::size_t kTileSize = 768;
// The run of inputs that a device screens as one.
inline constexpr std::size_t kPieceSize = 16 * kTileSize;

// One bit per input of a tile. Unlike std::bitset, it can be filled a word at a time.
struct TileMask {
  static constexpr std::size_t kWordBits = 64;
  static constexpr std::size_t kWords = kTileSize / kWordBits;
  std::array<std::uint64_t, kWords> words{};

  static TileMask first(std::size_t count) {
    TileMask mask;
    for (std::size_t w = 0; w < count / kWordBits; ++w) mask.words[w] = ~std::uint64_t{0};
    if (const std::size_t rest = count % kWordBits; rest != 0) {
      mask.words[count / kWordBits] = (std::uint64_t{1} << rest) - 1;
    }
    return mask;
  }

  void set(std::size_t i) { words[i / kWordBits] |= std::uint64_t{1} << (i % kWordBits); }
  [[nodiscard]] bool test(std::size_t i) const {
    return (words[i / kWordBits] >> (i % kWordBits) & 1U) != 0;
  }

  [[nodiscard]] bool none() const { return words == decltype(words){}; }

  // Of a mask that is not empty.
  [[nodiscard]] std::size_t lowest() const {
    std::size_t w = 0;
    while (words[w] == 0) ++w;
    return w * kWordBits + std::countr_zero(words[w]);
  }

  [[nodiscard]] std::size_t count() const {
    std::size_t total = 0;
    for (const std::uint64_t word : words) {
      // Without a popcount instruction, the two usual words are worth a test.
      total += word == 0 ? 0 : ~word == 0 ? kWordBits : std::popcount(word);
    }
    return total;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t w = 0; w < kWords; ++w) {
      for (std::uint64_t rest = words[w]; rest != 0; rest &= rest - 1) {
        visit(w * kWordBits + std::countr_zero(rest));
      }
    }
  }

  TileMask& operator|=(const TileMask& other) {
    for (std::size_t w = 0; w < kWords; ++w) words[w] |= other.words[w];
    return *this;
  }
  TileMask& operator&=(const TileMask& other) {
    for (std::size_t w = 0; w < kWords; ++w) words[w] &= other.words[w];
    return *this;
  }
  bool operator==(const TileMask&) const = default;
  friend TileMask operator|(TileMask a, const TileMask& b) { return a |= b; }
  friend TileMask operator&(TileMask a, const TileMask& b) { return a &= b; }
  friend TileMask operator~(TileMask a) {
    for (std::uint64_t& word : a.words) word = ~word;
    return a;
  }
};

}  // namespace clgauge
