// Integer operations: exact on exact operands, and otherwise a range that holds every result.
#pragma once

#include "reference/evaluator/arithmetic.hpp"

namespace clgauge::evaluator {

using Wide = __int128;

// As numbers, not bit patterns.
struct WholeRange {
  Wide low;
  Wide high;
};

Value undefined_integer(Scalar type, bool is_certain);

WholeRange limits_of(Scalar type);
WholeRange numbers_in(const Integers& range, Scalar type);
Integers patterns_of(const WholeRange& range, Scalar type);

// A boolean that is true, false or either, given the relations that may hold.
Integers truth_of(int possible_relations, std::int64_t wanted);

// Whether the opcode gives useful results for operands that are not exact.
bool accepts_ranges(Opcode opcode);
// Its marks say if the language does not define it.
Value integer_result(const Instruction& instruction, const Values& operands);

}  // namespace clgauge::evaluator
