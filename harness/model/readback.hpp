// What a launch left in its buffers.
#pragma once

#include <array>
#include <boost/align/aligned_allocator.hpp>
#include <vector>

#include "reference/format.hpp"

namespace clgauge {

// FPGA boards transfer by DMA only what is aligned to 64 bytes.
using AlignedBytes = std::vector<std::byte, boost::alignment::aligned_allocator<std::byte, 64>>;

// Outputs are filled with these before a launch. Any pattern may be a true result, so a result
// counts as unwritten only if it keeps both.
inline constexpr std::array kPoisons{std::byte{0xa5}, std::byte{0x5a}};

constexpr Bits poison_bits(std::size_t bytes, std::size_t poison) {
  return (std::to_integer<Bits>(kPoisons[poison]) * 0x0101010101010101U) >> (64 - 8 * bytes);
}

// One number in an argument.
struct Element {
  std::size_t argument;
  std::size_t offset;
  std::size_t bytes;
};

// An entry per argument; empty for one that is not read back. A view's bytes are in its buffer's.
using Buffers = std::vector<AlignedBytes>;

inline Bits bits_at(const Buffers& buffers, const Element& element) {
  const std::byte* const first = &buffers.at(element.argument).at(element.offset);
  return integer_format(element.bytes, Format::Kind::Unsigned).load(first, 0);
}

struct Readback {
  Buffers buffers;
  Buffers with_second_poison{};  // only if some output may have the first one's bits

  [[nodiscard]] bool holds_poison(const Element& element) const {
    return bits_at(buffers, element) == poison_bits(element.bytes, 0);
  }
  [[nodiscard]] bool is_unwritten(const Element& element) const {
    return !with_second_poison.empty() && holds_poison(element) &&
           bits_at(with_second_poison, element) == poison_bits(element.bytes, 1);
  }
};

}  // namespace clgauge
