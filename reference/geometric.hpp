// The bounds of the geometric functions (OpenCL C 7.4).
#pragma once

#include <optional>
#include <string_view>

#include "reference/format.hpp"

namespace clgauge {

// How far one component of the result may lie from `truth` on the full profile. Nothing for a name
// that is not a geometric function's.
std::optional<Real> geometric_tolerance(std::string_view name, const Format& type,
                                        std::size_t width, Real largest_operand, Real truth);

// The same bound in ulps; nothing for dot and cross too, whose bounds are absolute.
std::optional<double> geometric_ulps(std::string_view name, const Format& type, std::size_t width);

}  // namespace clgauge
