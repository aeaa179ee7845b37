// Finds the evaluator's outputs in what a device returned.
#pragma once

#include "harness/model/readback.hpp"
#include "reference/evaluator/output.hpp"

namespace clgauge {

inline Element element_of(const evaluator::Output& output) {
  return {evaluator::object_at(output.address) - 1,
          static_cast<std::size_t>(evaluator::offset_at(output.address)), output.type.bytes()};
}

inline Bits bits_at(const Buffers& buffers, const evaluator::Output& output) {
  return bits_at(buffers, element_of(output));
}

}  // namespace clgauge
