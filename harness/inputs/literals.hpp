// The calls of a `literal` case: every operand a literal, and each one a literal in turn.
#pragma once

#include "harness/inputs/call_inputs.hpp"

namespace clgauge {

// One operand as the source spells it.
std::string literal_text(const CallRule& rule, std::size_t position, const LaneOperands& operands);

// Only those that a valid program may hold.
std::vector<CallSite> literal_sites(const CallInputs& inputs);

// The call as a programmer would write it, such as "pow(x, 0x1p+1f)".
std::string written_out(const Overload& overload, const Literals& literals);

}  // namespace clgauge
