// What a launch of a whole kernel left in its buffers.
#pragma once

#include <cstring>

#include "harness/host_memory.hpp"
#include "reference/evaluator/output.hpp"

namespace clgauge {

// An entry per argument; empty unless it is in global memory.
using Buffers = std::vector<AlignedBytes>;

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
         ((std::to_integer<Bits>(kPoisons.at(poison)) * 0x0101010101010101U) & output.type.mask());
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
