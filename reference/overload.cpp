#include "reference/overload.hpp"

#include <algorithm>

namespace clgauge {
namespace {

const Format& format_of(const Slot& slot, const Format& type, std::size_t width) {
  if (slot.format != nullptr) return *slot.format;
  switch (slot.kind) {
    case Slot::Kind::Same: break;
    case Slot::Kind::Signed: return integer_format(type.bytes, Format::Kind::Signed);
    case Slot::Kind::Unsigned: return integer_format(type.bytes, Format::Kind::Unsigned);
    case Slot::Kind::Wider: return integer_format(2 * type.bytes, type.kind);
    case Slot::Kind::Promoted: return width == 1 && type.bytes < kInt.bytes ? kInt : type;
    case Slot::Kind::Boolean:
      return width == 1 ? kInt : integer_format(type.bytes, Format::Kind::Signed);
  }
  return type;
}

std::string width_suffix(std::size_t lanes) { return lanes == 1 ? "" : std::to_string(lanes); }

ValueShape shape_of(const Overload& overload, const Slot& slot) {
  ValueShape shape{&format_of(slot, *overload.type, overload.width),
                   slot.scalar ? 1 : overload.width};
  if (overload.function->packed && shape.format == &kHalf) shape.stride = shape.lanes;
  return shape;
}

}  // namespace

std::string ValueShape::name() const { return std::string(format->name) + width_suffix(lanes); }

Version Overload::since() const {
  const bool scalar_beside_integers = type->is_integer() && function->signature.operands[1].scalar;
  return std::max(function->since, width == 3 || scalar_beside_integers ? 11 : 10);
}

bool Overload::computes_in(const Format& format) const {
  if (&format == &kHalf && half_access() != HalfAccess::None) return false;
  return &format == type || std::ranges::contains(operands, &format, &ValueShape::format) ||
         std::ranges::contains(results, &format, &ValueShape::format);
}

std::optional<Overload> find_overload(const Function& function, const Format& type,
                                      std::size_t width) {
  if (!function.has_type(type) || width < function.narrowest || width > function.widest)
    return std::nullopt;
  Overload overload{&function, &type, width, {}, {}, function.expression};
  for (std::size_t i = 0; i < function.arity(); ++i)
    overload.operands.push_back(shape_of(overload, function.signature.operands[i]));
  for (const Function* result : function.results())
    overload.results.push_back(shape_of(overload, result->signature.result));
  if (const std::size_t mark = overload.expression.find('#'); mark != std::string::npos)
    overload.expression.replace(mark, 1, width_suffix(width));
  return overload;
}

std::string plain_call(std::string_view name, std::size_t arity, bool has_second_result) {
  constexpr std::array<std::string_view, kMaxArity> kArguments{"(x", "(x, y", "(x, y, z"};
  return std::string(name).append(kArguments.at(arity - 1)) +
         (has_second_result ? ", &second)" : ")");
}

}  // namespace clgauge
