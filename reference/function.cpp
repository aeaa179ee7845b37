#include "reference/function.hpp"

#include <unordered_map>

namespace clgauge {

Bound Bounds::of(const Format& type, bool embedded) const {
  const ProfileBounds& wide = &type == &kDouble ? double_precision : single;
  const ProfileBounds& bounds = &type == &kHalf ? half : wide;
  return embedded ? bounds.embedded : bounds.full;
}

namespace {

double at_width(const GeometricBound& bound, const Format& type, std::size_t width) {
  const GeometricBound::Line& wide = &type == &kDouble ? bound.double_precision : bound.single;
  const GeometricBound::Line& line = &type == &kHalf ? bound.half : wide;
  return line.base + line.per_lane * static_cast<double>(width);
}

}  // namespace

std::optional<double> GeometricBound::ulps(const Format& type, std::size_t width) const {
  return is_polynomial ? std::nullopt : std::optional(at_width(*this, type, width));
}

Real GeometricBound::tolerance(const Format& type, std::size_t width, Real largest_operand,
                               Real truth) const {
  const Real count = at_width(*this, type, width);
  // The table for double says FLT_EPSILON too.
  return is_polynomial
             ? largest_operand * largest_operand * count * (&type == &kHalf ? kHalf : kFloat).ulp(2)
             : count * type.ulp(truth);
}

bool Function::is_screened(const Format& type) const {
  return has_overload(type) && domain == nullptr && !signature.operands[0].scalar;
}

const Format& Function::operand_format(std::size_t position, const Format& type) const {
  return signature.operands[position].format == &kInt ? kInt : type;
}

const Format& Function::result_format(const Format& type) const {
  return signature.result.format == &kInt ? kInt : type;
}

Call Function::call(const Operands& operands, const Format& type) const {
  Call decoded{&type};
  for (std::size_t i = 0; i < arity(); ++i) {
    decoded.arguments[i] = operand_format(i, type).decode(operands[i]);
  }
  return decoded;
}

std::vector<const Function*> Function::results() const {
  if (second.empty()) return {this};
  return {this, find_function(second)};
}

const Function* find_function(std::string_view name) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, const Function*> rows;
    for (const Function& row : function_table()) rows.emplace(row.name, &row);
    return rows;
  }();
  const auto found = by_name.find(name);
  return found == by_name.end() ? nullptr : found->second;
}

}  // namespace clgauge
