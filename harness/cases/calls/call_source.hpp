// The OpenCL C source of a kernel that makes several calls, and where a kernel of calls keeps its
// numbers.
#pragma once

#include "harness/inputs/call_inputs.hpp"
#include "harness/model/readback.hpp"
#include "harness/model/result_columns.hpp"
#include "reference/launch.hpp"

namespace clgauge {

inline constexpr std::size_t kCallsWorkGroup = 64;

struct WrittenCall {
  const Overload* overload;
  const Literals* literals;
};

// The kernel takes the output buffer, then the input buffer.
std::string calls_source(const std::string& kernel, std::span<const WrittenCall> calls);

// Each operand from memory and each result has an array, with an element per work-item.
class CallLayout {
 public:
  struct Array {
    std::size_t argument = 0;
    std::size_t start = 0;  // in bytes per work-item
    std::size_t stride = 0;
  };

  struct Arrays {
    WrittenCall call;
    std::array<Array, kMaxArity> operands{};
    std::array<Array, kMaxResults> results{};
  };

  // That of `calls_source`.
  explicit CallLayout(std::span<const WrittenCall> calls);
  // That of a sweep's kernel, in which each array is a buffer of its own.
  explicit CallLayout(const WrittenCall& swept);

  [[nodiscard]] const std::vector<Arrays>& arrays() const { return arrays_; }
  [[nodiscard]] std::size_t bytes_per_item() const;

  // With zeros for the operands.
  [[nodiscard]] Launch launch(std::size_t work_items, std::size_t work_group) const;
  // These leave the literals as they are.
  void store(Launch& launch, std::size_t call, std::size_t item,
             const LaneOperands& operands) const;
  void load(const Launch& launch, std::size_t call, std::size_t item, LaneOperands& operands) const;
  [[nodiscard]] Element result(const Grid& grid, std::size_t call, std::size_t item,
                               ResultLane which) const;

 private:
  Array append(std::size_t argument, std::size_t stride, std::size_t alignment);

  std::vector<Arrays> arrays_;
  std::vector<std::size_t> argument_bytes_;  // per work-item; the outputs come first
  std::size_t outputs_;
};

}  // namespace clgauge
