// What a launch of a whole kernel left in its buffers.
#pragma once

#include <cstring>

#include "reference/evaluator/output.hpp"

namespace clgauge {

// Buffers that the host does not write are filled with one of these.
inline constexpr std::array kKernelPoisons{std::byte{0xa5}, std::byte{0x5a}};

// An entry per argument; empty unless it is in global memory.
using Buffers = std::vector<std::vector<std::byte>>;

inline Bits bits_at(const Buffers& buffers, const evaluator::Output& output) {
  Bits bits = 0;
  std::memcpy(&bits,
              &buffers.at(evaluator::object_at(output.address) - 1)
                   .at(evaluator::offset_at(output.address)),
              output.type.bytes());
  return bits;
}

inline bool holds_poison(const Buffers& buffers, const evaluator::Output& output,
                         std::size_t poison) {
  return bits_at(buffers, output) ==
         ((std::to_integer<Bits>(kKernelPoisons.at(poison)) * 0x0101010101010101U) &
          output.type.mask());
}

struct Readback {
  Buffers buffers;
  Buffers with_second_poison{};  // only if some output had the first one's bits

  [[nodiscard]] bool is_unwritten(const evaluator::Output& output) const {
    return !with_second_poison.empty() && holds_poison(buffers, output, 0) &&
           holds_poison(with_second_poison, output, 1);
  }
};

}  // namespace clgauge
