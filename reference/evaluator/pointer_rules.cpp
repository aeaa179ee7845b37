#include "reference/evaluator/pointer_rules.hpp"

#include <algorithm>

#include "reference/formatting.hpp"

namespace clgauge::evaluator {
namespace {

std::uint32_t clamped_offset(std::int64_t offset) {
  return static_cast<std::uint32_t>(std::clamp<std::int64_t>(offset, 0, UINT32_MAX));
}

bool is_alive_in(const Program& program, const Object& object, Block block) {
  while (block > object.block) block = program.outer_blocks[block];
  return block == object.block;
}

Holder holder_of(const Object& object, Address address) {
  if (!object.element || object.element->size == 0) return Holder::Number;
  return holder_at(*object.element, offset_at(address) % object.element->size);
}

// Bytes may stand for any type, and halves are kept in other types where they cannot be declared.
bool has_own_type(const Instruction& access) {
  return (access.opcode == Opcode::Load || access.opcode == Opcode::Store) &&
         access.type.bits > 8 && !(access.type.floating && access.type.bits == 16);
}

bool have_other_types(const Instruction& one, const Instruction& other) {
  return has_own_type(one) && has_own_type(other) &&
         (one.type.bits != other.type.bits || one.type.floating != other.type.floating ||
          (one.record != other.record && one.record != 0 && other.record != 0));
}

}  // namespace

Pointer offset_by(const Instruction& offset, Pointer pointer, Bits index) {
  const Address base = pointer.address;
  pointer.address += index * offset.immediate;
  if (offset.part == Part::None) return pointer;
  const std::int64_t start = offset_at(offset.part == Part::Member ? pointer.address : base);
  Reach& reach = pointer.reach;
  reach.start = std::max(reach.start, clamped_offset(start));
  reach.end = std::min(reach.end, clamped_offset(start + offset.extent));
  reach.is_past_array |= offset.part == Part::Element && pointer.address - base >= offset.extent;
  return pointer;
}

std::optional<Misuse> misuse_of_pointer(const Program& program, const Instruction& access,
                                        const Pointer& pointer, std::size_t bytes) {
  const auto [address, reach] = pointer;
  const auto reaches = [&](std::string_view how, bool is_invalid) {
    return Misuse{formatted("reaches {} {}", element_name(program, address), how), is_invalid};
  };
  const auto offset = static_cast<std::size_t>(offset_at(address));
  if (offset < reach.start || offset + bytes > reach.end) {
    return reach.is_past_array
               ? reaches("by a subscript that is out of bounds for its array", true)
               : reaches("through a pointer to another member or row, which is undefined", false);
  }
  if (reach.has_strayed)
    return reaches("through a pointer that has been out of bounds, which is undefined", false);
  const Object& object = program.objects[object_at(address)];
  if (access.opcode == Opcode::Load && access.record == 0 && object.element &&
      !object.element->fields.empty() && holder_of(object, address) == Holder::Padding)
    return reaches("in a struct's padding, whose value is unspecified", false);
  if (object.block != 0 && !is_alive_in(program, object, access.block))
    return reaches("after its block has ended, which is undefined", false);
  return std::nullopt;
}

std::optional<Misuse> misuse_of_cell(const Program& program, const Instruction& access,
                                     Address address, const Cell& cell) {
  const Object& object = program.objects[object_at(address)];
  if (cell.store == nullptr || !object.element) return std::nullopt;
  const bool writes = access.opcode != Opcode::Load;
  if (writes && object.element->is_const && !object.is_parameter && has_own_type(*cell.store))
    return Misuse{formatted("changes {}, which is const", element_name(program, address)), false};
  if (!have_other_types(access, *cell.store) || holder_of(object, address) == Holder::Union)
    return std::nullopt;
  // A store may change the type of a buffer's element, and a pointer to a union leaves no trace.
  return Misuse{formatted("{} {} as another type than the store at {} used, against the aliasing "
                          "rules; use as_type or a union",
                          writes ? "writes" : "reads", element_name(program, address),
                          program.locations[cell.store->location]),
                !writes && !program.has_unions};
}

}  // namespace clgauge::evaluator
