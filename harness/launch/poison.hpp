// Finds the results that a kernel never wrote.
#pragma once

#include "harness/host_memory.hpp"
#include "harness/judge/output.hpp"
#include "reference/format.hpp"

namespace clgauge {

inline Bits poison_bits(const Format& format, std::size_t poison) {
  return (std::to_integer<Bits>(kPoisons[poison]) * 0x0101010101010101U) & format.all_bits();
}

// The first of them.
bool holds_poison(const Format& format, const std::byte* column, std::size_t count);

// The results that kept the first poison in one launch and the second in another, as Output has
// them.
std::vector<TileMask> kept_both_poisons(const Format& format, const std::byte* first,
                                        const std::byte* second, std::size_t count);

}  // namespace clgauge
