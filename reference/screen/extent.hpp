// How far some values of one argument reach.
#pragma once

#include <algorithm>

#include "reference/function.hpp"

namespace clgauge {

struct Extent {
  // NaNs aside.
  double lowest = kInfinity;
  double highest = -kInfinity;
  double least_magnitude = kInfinity;
  double greatest_magnitude = -kInfinity;
  bool has_nan = false;

  void include(double value) {
    include({value, value, std::fabs(value), std::fabs(value), std::isnan(value)});
  }
  void include(const Extent& other) {
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
    least_magnitude = std::min(least_magnitude, other.least_magnitude);
    greatest_magnitude = std::max(greatest_magnitude, other.greatest_magnitude);
    has_nan |= other.has_nan;
  }
  bool operator==(const Extent&) const = default;
};

using Extents = std::array<Extent, kMaxArity>;

}  // namespace clgauge
