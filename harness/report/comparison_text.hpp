// Prints what `compare` found.
#pragma once

#include <ostream>

#include "harness/qualify/comparison.hpp"

namespace clgauge {

// `later` and `device` are those of the later run. Unless `all`, only the largest drifts are shown.
void print_comparison(std::ostream& out, const Comparison& changes, const RerunSettings& later,
                      const DeviceInfo& device, bool all);

}  // namespace clgauge
