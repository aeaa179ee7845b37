// The integer built-ins and operators, exactly (OpenCL C 6.5 and 6.15.3).
#pragma once

#include <optional>
#include <string_view>

#include "reference/format.hpp"

namespace clgauge {

struct IntegerType {
  int bits;
  bool is_signed;
};

// Operands and result are zero-extended bit patterns, and the type is the first argument's.
// Nothing if the specification leaves the result open.
using IntegerOperation = std::optional<Bits>(IntegerType, Bits x, Bits y, Bits z);

// Null if unknown. The operators, which promote nothing here, are add, subtract, multiply, divide,
// remainder, shift_left and shift_right.
IntegerOperation* find_integer_operation(std::string_view name);

}  // namespace clgauge
