// Lowers the instructions that only compute a value from others.
#pragma once

#include "reference/evaluator/scope.hpp"

namespace clgauge::evaluator {

Registers lower_operation(Scope& scope, const IrInstruction& instruction);

}  // namespace clgauge::evaluator
