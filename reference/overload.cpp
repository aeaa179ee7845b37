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

Slot slot_of(Operand operand) {
  if (operand == Operand::Integer) return {.format = &kInt};
  return {operand == Operand::NanCode ? Slot::Kind::Unsigned : Slot::Kind::Same};
}

std::string width_suffix(std::size_t lanes) { return lanes == 1 ? "" : std::to_string(lanes); }

void add_shape(Overload& overload, std::vector<ValueShape>& shapes, const Slot& slot, bool scalar) {
  ValueShape shape{&format_of(slot, *overload.type, overload.width), scalar ? 1 : overload.width};
  if (overload.definition != nullptr && overload.definition->packed && shape.format == &kHalf)
    shape.stride = shape.lanes;
  shapes.push_back(shape);
}

bool covers(const Definition& definition, const Format& type, std::size_t width) {
  return std::ranges::contains(definition.types, &type) && definition.narrowest <= width &&
         width <= definition.widest;
}

}  // namespace

std::string ValueShape::name() const { return std::string(format->name) + width_suffix(lanes); }

Family Overload::family() const {
  return definition != nullptr ? definition->family : function->family;
}

Version Overload::since() const {
  const bool scalar_beside_integers = type->is_integer() && function->signature.scalar[1];
  return std::max(definition != nullptr ? definition->since : function->since,
                  width == 3 || scalar_beside_integers ? 11 : 10);
}

HalfAccess Overload::half_access() const {
  return definition != nullptr ? definition->half_access : HalfAccess::None;
}

bool Overload::computes_in(const Format& format) const {
  if (&format == &kHalf && half_access() != HalfAccess::None) return false;
  return &format == type || std::ranges::contains(operands, &format, &ValueShape::format) ||
         std::ranges::contains(results, &format, &ValueShape::format);
}

std::optional<Overload> find_overload(const Function& function, const Format& type,
                                      std::size_t width) {
  const auto& scalar = function.signature.scalar;
  if (width == 1 && std::ranges::contains(scalar, true)) return std::nullopt;
  const Definition* const definition =
      function.has_overload(type) ? nullptr : function.definition.get();
  if (definition != nullptr ? !covers(*definition, type, width) : !function.has_overload(type))
    return std::nullopt;

  Overload overload{&function, &type, width, definition};
  for (std::size_t i = 0; i < function.arity(); ++i) {
    add_shape(
        overload, overload.operands,
        definition != nullptr ? definition->operands[i] : slot_of(function.signature.operands[i]),
        scalar[i]);
  }
  if (definition == nullptr) {
    for (const Function* result : function.results())
      add_shape(overload, overload.results, slot_of(result->signature.result), false);
    overload.expression = function.expression;
    return overload;
  }
  add_shape(overload, overload.results, definition->result, definition->result.scalar);
  overload.expression = definition->expression.empty()
                            ? plain_call(definition->name, function.arity())
                            : definition->expression;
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
