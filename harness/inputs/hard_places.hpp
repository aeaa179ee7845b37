// Where one function is hard to get right, found from its truth rather than listed by hand.
#pragma once

#include <vector>

#include "reference/function.hpp"

namespace clgauge {

// A run of one argument, the others being fixed, over which results are all normal or all
// subnormal.
struct Region {
  Operands fixed;
  std::size_t position;
  std::int64_t first_ordinal;
  std::int64_t last_ordinal;
};

struct HardPlaces {
  // Around where results start to overflow, underflow, saturate or be undefined; around integers,
  // halves and powers of two; and nearest to multiples of pi/2.
  std::vector<Operands> points;
  std::vector<Region> regions;
};

HardPlaces find_hard_places(const Function& function, const Format& type);

// The finite value `steps` places away, or the last one before that.
Bits neighbour(const Format& format, Bits bits, std::int64_t steps);

}  // namespace clgauge
