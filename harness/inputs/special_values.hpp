// The values at which any function may go wrong, and their combinations.
#pragma once

#include <vector>

#include "reference/function.hpp"

namespace clgauge {

// For an argument of `format` in a function of floating type `type`. The most telling come first.
std::vector<Bits> special_values(const Format& format, const Format& type);

// Every special value, every pair of them, and for three arguments every triple of the first few.
std::vector<Operands> special_combinations(const Function& function, const Format& type);

}  // namespace clgauge
