// Reads the functions and variables of the LLVM IR that Clang 15 to 22 write. It knows each word or
// refuses it by name, since one that it skipped could change what a kernel computes.
#pragma once

#include "reference/evaluator/value_reader.hpp"

namespace clgauge::evaluator {

// A part is read when it is first asked for, so one kernel's refusal does not affect the file's
// others. The methods throw Stop.
class IrReader {
 public:
  explicit IrReader(const IrText& text) : text_(text), values_(text) {}

  // Null if the module does not define it.
  const IrFunction* function(std::string_view name);
  IrVariable variable(std::string_view name);

 private:
  const IrText& text_;
  ValueReader values_;
  std::map<std::string_view, IrFunction> functions_;
};

}  // namespace clgauge::evaluator
