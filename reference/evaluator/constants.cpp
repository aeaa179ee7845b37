#include "reference/evaluator/constants.hpp"

#include "reference/evaluator/stop.hpp"

namespace clgauge::evaluator {
namespace {

constexpr std::size_t kLargestInitialiser = std::size_t{64} << 20U;

}  // namespace

void describe(Object& object, DebugInfo& debug, std::string_view variable) {
  if (std::string name = debug.attribute(variable, "name"); !name.empty())
    object.name = std::move(name);
  const SharedType type = debug.type(debug.attribute(variable, "type"));
  object.is_array = type->kind == DataType::Kind::Array;
  object.element = object.is_array ? type->element : type;
}

Registers Constants::lanes_of(const IrValue& constant) {
  Registers lanes{constant.type->scalar, {}};
  while (lanes.size() < constant.type->count) {
    const IrValue& lane = constant.members.empty() ? constant : constant.members[lanes.size()];
    lanes.registers.push_back(register_for(lane, lanes.type));
  }
  return lanes;
}

Register Constants::register_for(const IrValue& constant, Scalar type) {
  if (constant.kind == IrValue::Kind::Undefined) return assembler_.new_register();
  const Bits bits = bits_of(constant);
  if (type.floating) return assembler_.floating(type.format().decode(bits));
  if (constant.kind != IrValue::Kind::AddressValue) return assembler_.integer(bits);
  return assembler_.compute({Opcode::Expose, kWord, {assembler_.integer(bits)}, 0, type});
}

Bits Constants::bits_of(const IrValue& constant) {
  return constant.bits + (constant.name.empty() ? 0 : variable(constant.name));
}

void Constants::write_to(std::byte* bytes, const IrValue& constant) {
  const IrType& type = *constant.type;
  if (constant.kind == IrValue::Kind::AddressValue)
    throw Stop(Stop::Kind::Unsupported, "an address as the initial value of an integer");
  if (constant.kind == IrValue::Kind::Text) {
    unquoted(constant.name).copy(reinterpret_cast<char*>(bytes), type.size);
  } else if (constant.kind == IrValue::Kind::Members) {
    for (std::size_t i = 0; i < constant.members.size(); ++i)
      write_to(bytes + type.offset_of(i), constant.members[i]);
  } else if (type.fits_registers()) {
    const Bits bits = bits_of(constant);
    for (std::size_t lane = 0; lane < type.count; ++lane)
      std::memcpy(bytes + (lane * type.scalar.bytes()), &bits, type.scalar.bytes());
  }
}

Address Constants::variable(std::string_view name) {
  if (const auto known = variables_.find(name); known != variables_.end()) return known->second;
  const IrVariable read = reader_.variable(name);
  Object object{std::string(name.substr(1)), read.space, read.initial.type->size};
  if (!read.description.empty())
    describe(object, debug_, debug_.attribute(read.description, "var"));
  const std::size_t number = assembler_.new_object(object);
  variables_[name] = address_of(number);
  if (object.space != Space::Local) {
    if (object.size > kLargestInitialiser)
      throw Stop(Stop::Kind::Unsupported,
                 object.name + ", which is larger than the limit of 64 MiB");
    std::vector<std::byte> bytes(object.size);
    write_to(bytes.data(), read.initial);
    program_.objects[number].initial = std::move(bytes);
  }
  return address_of(number);
}

}  // namespace clgauge::evaluator
