// The values at which any function may go wrong, and their combinations.
#pragma once

#include <vector>

#include "reference/function.hpp"

namespace clgauge {

// For an argument of `format` in a function of type `type`. The most telling come first.
std::vector<Bits> special_values(const Format& format, const Format& type);

// Every special value, every pair of them, and for three arguments every triple of the first few.
std::vector<Operands> special_combinations(const std::vector<std::vector<Bits>>& per_argument);

// Where a conversion to `target` saturates, overflows, underflows or meets a tie.
std::vector<Real> conversion_edges(const Format& target);
// Adds those as `source` holds them, with their neighbours.
void add_conversion_edges(std::vector<Bits>& values, const Format& source, const Format& target);

}  // namespace clgauge
