// The geometric functions, on intervals and without rounding.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "reference/real.hpp"

namespace clgauge::evaluator {

inline constexpr auto kGeometricNames =
    std::to_array<std::string_view>({"cross", "distance", "dot", "fast_distance", "fast_length",
                                     "fast_normalize", "length", "normalize"});

// One lane of the result, for finite arguments. A function of one vector ignores `y`.
Interval geometric_truth(std::string_view name, std::size_t lane, std::span<const Interval> x,
                         std::span<const Interval> y);

}  // namespace clgauge::evaluator
