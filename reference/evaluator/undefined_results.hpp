// Words for an operation whose result the language does not define.
#pragma once

#include "reference/evaluator/arithmetic.hpp"

namespace clgauge::evaluator {

UndefinedResult undefined_result(const Instruction& instruction, const Values& operands);

// Such as "min(nan, 0.5)".
std::string operation_text(const Program& program, const UndefinedResult& result);
// The same, and why it is no use.
std::string complaint_about(const Program& program, const UndefinedResult& result);

}  // namespace clgauge::evaluator
