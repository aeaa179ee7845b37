// Shows a checked kernel's outputs on each device, and says whether their disagreement is legal.
#pragma once

#include <ostream>

#include "harness/model/results.hpp"

namespace clgauge {

void print_side_by_side(std::ostream& out, const RunResults& run);

}  // namespace clgauge
