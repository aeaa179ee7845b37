#include "reference/geometric.hpp"

#include <algorithm>

namespace clgauge {
namespace {

struct GrowingBound {
  double ulps;
  double per_lane;
};

struct GeometricBounds {
  std::string_view name;
  GrowingBound single;
  GrowingBound double_precision = single;
  GrowingBound half = single;
};

// 6.15.5 gives fast_normalize a flat 8192; this is the looser text.
constexpr auto kGeometricBounds = std::to_array<GeometricBounds>({
    {"distance", {2.5, 2}, {5.5, 2}, {0, 2}},
    {"length", {2.75, 0.5}, {5.5, 1}, {0.25, 0.5}},
    {"normalize", {2, 1}, {4.5, 1}, {1, 1}},
    {"fast_distance", {8191.5, 2}},
    {"fast_length", {8191.5, 1}},
    {"fast_normalize", {8192, 1}},
});

}  // namespace

std::optional<double> geometric_ulps(std::string_view name, const Format& type, std::size_t width) {
  const auto* const row = std::ranges::find(kGeometricBounds, name, &GeometricBounds::name);
  if (row == kGeometricBounds.end()) return std::nullopt;
  const GrowingBound& wide = &type == &kDouble ? row->double_precision : row->single;
  const GrowingBound& bound = &type == &kHalf ? row->half : wide;
  return bound.ulps + bound.per_lane * static_cast<double>(width);
}

std::optional<Real> geometric_tolerance(std::string_view name, const Format& type,
                                        std::size_t width, Real largest_operand, Real truth) {
  if (const auto ulps = geometric_ulps(name, type, width)) return *ulps * type.ulp(truth);
  if (name != "dot" && name != "cross") return std::nullopt;
  // The table for double says FLT_EPSILON too.
  const Real epsilon = (&type == &kHalf ? kHalf : kFloat).ulp(2);
  const auto operations = static_cast<Real>(name == "dot" ? 2 * width - 1 : 3);
  return largest_operand * largest_operand * operations * epsilon;
}

}  // namespace clgauge
