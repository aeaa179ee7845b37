// The arguments that are hardest for sin, cos and tan to reduce.
#pragma once

#include <vector>

#include "reference/format.hpp"

namespace clgauge {

// The first multiples of pi/2, and for each binade a value that comes very close to one.
std::vector<Real> near_multiples_of_half_pi(const Format& type);

}  // namespace clgauge
