#include "reference/function.hpp"

#include <unordered_map>

namespace clgauge {

Bound Bounds::of(const Format& type, bool embedded) const {
  const ProfileBounds& wide = &type == &kDouble ? double_precision : single;
  const ProfileBounds& bounds = &type == &kHalf ? half : wide;
  return embedded ? bounds.embedded : bounds.full;
}

bool Function::has_overload(const Format& type) const {
  return truth != nullptr && !type.is_integer() &&
         bounds.of(type, false).kind != Bound::Kind::NoOverload;
}

bool Function::is_screened(const Format& type) const {
  return has_overload(type) && domain == nullptr && !signature.scalar[0];
}

const Format& Function::operand_format(std::size_t position, const Format& type) const {
  return signature.operands[position] == Operand::Integer ? kInt : type;
}

const Format& Function::result_format(const Format& type) const {
  return signature.result == Operand::Integer ? kInt : type;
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
