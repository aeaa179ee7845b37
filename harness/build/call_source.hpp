// The OpenCL C source of a kernel that makes several calls, and the layout of its two buffers.
#pragma once

#include <span>

#include "harness/inputs/call_inputs.hpp"
#include "harness/judge/output.hpp"
#include "harness/plan/case.hpp"
#include "harness/record/results.hpp"

namespace clgauge {

struct WrittenCall {
  const Overload* overload;
  const Literals* literals;
};

// Each operand from memory and each result has an array, with an element per work-item.
class CallLayout {
 public:
  // Where the arrays start, in bytes per work-item.
  struct Place {
    std::array<std::size_t, kMaxArity> operands{};
    std::array<std::size_t, kMaxResults> results{};
  };

  explicit CallLayout(std::span<const WrittenCall> calls);

  std::vector<Place> places;    // one per call
  std::size_t input_bytes = 0;  // per work-item
  std::size_t output_bytes = 0;
};

// Writes one work-item's operands into the input buffer of a launch of `work_items`.
void store_operands(const WrittenCall& call, const CallLayout::Place& place,
                    const LaneOperands& operands, std::byte* input, std::size_t work_items,
                    std::size_t work_item);

// The kernel takes the output buffer, then the input buffer.
std::string calls_source(const std::string& kernel, std::span<const WrittenCall> calls);

}  // namespace clgauge
