// What C99 demands of an access beyond staying in its object: the right type, part and lifetime.
#pragma once

#include "reference/evaluator/memory.hpp"
#include "reference/evaluator/program.hpp"

namespace clgauge::evaluator {

// What a work-item does wrong.
struct Misuse {
  std::string deed;
  // Otherwise it is an idiom that drivers honour, or it may even be legal.
  bool is_invalid;
};

// `pointer` moved by `index` steps of an Offset.
Pointer offset_by(const Instruction& offset, Pointer pointer, Bits index);

std::optional<Misuse> misuse_of_pointer(const Program& program, const Instruction& access,
                                        const Pointer& pointer, std::size_t bytes);

// Of a load or a store at `address`, which overlaps `cell`.
std::optional<Misuse> misuse_of_cell(const Program& program, const Instruction& access,
                                     Address address, const Cell& cell);

}  // namespace clgauge::evaluator
