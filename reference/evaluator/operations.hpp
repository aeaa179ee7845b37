// Lowers the statements that only compute a value from others.
#pragma once

#include "reference/evaluator/scope.hpp"

namespace clgauge::evaluator {

// Throws Stop at an opcode that it does not know.
Lanes lower_operation(Scope& scope, Statement& statement);

}  // namespace clgauge::evaluator
