// Random numbers that depend only on a seed and an index, so that any input can be made again.
#pragma once

#include <cstdint>

namespace clgauge {

// The finaliser of SplitMix64: a bijection that scatters neighbouring values.
constexpr std::uint64_t scramble(std::uint64_t value) {
  value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9U;
  value = (value ^ (value >> 27U)) * 0x94d049bb133111ebU;
  return value ^ (value >> 31U);
}

// Draw at most once in an expression: compilers differ in the order in which they evaluate
// arguments.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t index)
      : state_(scramble(scramble(seed + kStep) + index)) {}

  std::uint64_t bits() { return scramble(state_ += kStep); }
  bool coin() { return (bits() & 1U) != 0; }
  // In [0, 1).
  double fraction() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }
  // In [low, high]; any two ordinals will do.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    const __uint128_t span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
    const auto offset = static_cast<std::uint64_t>((span + 1) * bits() >> 64U);
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(low) + offset);
  }
  template <class List>
  const auto& one_of(const List& list) {
    return list[between(0, static_cast<std::int64_t>(list.size()) - 1)];
  }

 private:
  static constexpr std::uint64_t kStep = 0x9e3779b97f4a7c15U;
  std::uint64_t state_;
};

}  // namespace clgauge
