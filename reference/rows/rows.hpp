// The rows of the function table that have an `allowed`, a family to a file.
#pragma once

#include "reference/overload.hpp"

namespace clgauge {

inline constexpr std::array<Interval, kMaxArity> kClampedEveryday{{{-10, 10}, {-5, 0}, {0, 5}}};

std::vector<Function> constant_rows();
std::vector<Function> conversion_rows();
std::vector<Function> geometric_rows();
std::vector<Function> integer_rows();
std::vector<Function> relational_rows();

}  // namespace clgauge
