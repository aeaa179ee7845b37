// Expands a call of an OpenCL C built-in into instructions.
#pragma once

#include "reference/evaluator/assembler.hpp"

namespace clgauge::evaluator {

struct BuiltinCall {
  std::string_view symbol;  // mangled
  std::vector<Registers> arguments;
  Scalar result_type;
  std::size_t result_lanes;
  bool contracts;
};

// Throws Stop if the evaluator does not model it.
Registers expand_builtin(Assembler& assembler, const BuiltinCall& call);

}  // namespace clgauge::evaluator
