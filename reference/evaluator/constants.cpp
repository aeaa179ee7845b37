#include "reference/evaluator/constants.hpp"

#include <bit>

#include "reference/evaluator/stop.hpp"

namespace clgauge::evaluator {
namespace {

constexpr std::size_t kLargestInitialiser = std::size_t{64} << 20U;

Bits floating_bits(const std::string& token, const Format& format) {
  if (token.starts_with("0xH")) return std::stoull(token.substr(3), nullptr, 16);
  // In hexadecimal, even a float is written as the bits of a double.
  return format.encode(token.starts_with("0x")
                           ? std::bit_cast<double>(std::stoull(token, nullptr, 16))
                           : std::strtod(token.c_str(), nullptr));
}

bool accept_undefined(Tokens& tokens) { return tokens.accept("undef") || tokens.accept("poison"); }

}  // namespace

void describe(Object& object, DebugInfo& debug, std::string_view variable) {
  if (std::string name = debug.attribute(variable, "name"); !name.empty())
    object.name = std::move(name);
  const SharedType type = debug.type(debug.attribute(variable, "type"));
  object.is_array = type->kind == DataType::Kind::Array;
  object.element = object.is_array ? type->element : type;
}

std::size_t step_into(const IrType*& type, std::size_t index) {
  const bool is_struct = type->kind == IrType::Kind::Struct;
  const std::size_t bytes = is_struct ? type->offsets.at(index) : type->members.at(0)->size;
  type = type->members.at(is_struct ? index : 0);
  return bytes;
}

Lanes Constants::read(Tokens& tokens, const IrType& type) {
  const Tokens start = tokens;
  const bool is_list = tokens.accept("<");
  Lanes lanes{type.scalar, {}};
  while (lanes.size() < type.count) {
    if (is_list) module_.read_type(tokens);
    if (!is_list) tokens = start;
    const std::optional<Bits> bits = read_scalar(tokens, type.scalar);
    if (is_list) tokens.next();
    if (!bits) {
      lanes.registers.push_back(assembler_.new_register());
    } else {
      lanes.registers.push_back(type.scalar.floating
                                    ? assembler_.floating(type.scalar.format().decode(*bits))
                                    : assembler_.integer(*bits));
    }
  }
  return lanes;
}

std::optional<Bits> Constants::read_scalar(Tokens& tokens, Scalar type) {
  if (accept_undefined(tokens)) return std::nullopt;
  if (tokens.accept("zeroinitializer") || tokens.accept("null") || tokens.accept("false")) return 0;
  if (tokens.accept("true")) return 1;
  const std::string_view token = tokens.peek();
  if (token.starts_with('@')) return global(tokens.next());
  if (token == "getelementptr" || token == "addrspacecast" || token == "ptrtoint")
    return read_expression(tokens, token == "getelementptr");
  if (token.empty() || token[0] > '9') tokens.refuse();
  if (type.floating) return floating_bits(std::string(tokens.next()), type.format());
  return static_cast<Bits>(tokens.number()) & type.mask();
}

Bits Constants::read_expression(Tokens& tokens, bool indexes) {
  tokens.skip_past("(");
  const IrType* type = &module_.read_type(tokens);
  if (indexes) {
    tokens.expect(",");
    module_.read_type(tokens);
  }
  Address address = read_scalar(tokens, kWord).value_or(0);
  for (bool first = true; tokens.accept(","); first = false) {
    module_.read_type(tokens);
    const auto index = static_cast<std::size_t>(tokens.number());
    const bool is_member = !first && type->kind == IrType::Kind::Struct;
    address += (first ? type->size : step_into(type, index)) * (is_member ? 1 : index);
  }
  if (tokens.accept("to")) module_.read_type(tokens);
  tokens.expect(")");
  return address;
}

void Constants::read_into(Tokens& tokens, const IrType& type, std::byte* bytes) {
  if (accept_undefined(tokens) || tokens.accept("zeroinitializer")) return;
  if (type.kind == IrType::Kind::Scalar) {
    const Bits bits = read_scalar(tokens, type.scalar).value_or(0);
    std::memcpy(bytes, &bits, type.size);
    return;
  }
  const std::string_view opening = tokens.next();
  if (opening.starts_with("c\"")) {
    unquoted(opening).copy(reinterpret_cast<char*>(bytes), type.size);
    return;
  }
  const bool is_struct = type.kind == IrType::Kind::Struct;
  const bool is_packed = is_struct && tokens.accept("{");
  for (std::size_t i = 0; i < (is_struct ? type.members.size() : type.count); ++i) {
    module_.read_type(tokens);
    const IrType* member = &type;
    const std::size_t offset = step_into(member, i) * (is_struct ? 1 : i);
    read_into(tokens, *member, bytes + offset);
    tokens.next();
  }
  if (is_packed) tokens.expect(">");
}

Address Constants::global(std::string_view name) {
  if (const auto known = globals_.find(name); known != globals_.end()) return known->second;
  const auto definition = module_.globals.find(name);
  if (definition == module_.globals.end() || definition->second.starts_with("external"))
    throw Stop(Stop::Kind::Unsupported,
               std::string(name.substr(1)) + ", which is not a variable of this file");
  Tokens tokens(definition->second);
  Object object{std::string(name.substr(1)), Space::Constant};
  if (Tokens space = tokens; space.skip_past("addrspace") && space.accept("("))
    object.space = static_cast<Space>(space.number());
  if (Tokens debug = tokens; debug.skip_past("!dbg"))
    describe(object, debug_, debug_.attribute(debug.next(), "var"));
  tokens.skip_attributes();
  const IrType& type = module_.read_type(tokens);
  object.size = type.size;
  const std::size_t number = assembler_.new_object(object);
  globals_[name] = address_of(number);
  if (object.space != Space::Local) {
    if (type.size > kLargestInitialiser)
      throw Stop(Stop::Kind::Unsupported,
                 object.name + ", which is larger than the limit of 64 MiB");
    std::vector<std::byte> bytes(type.size);
    read_into(tokens, type, bytes.data());
    program_.objects[number].initial = std::move(bytes);
  }
  return address_of(number);
}

}  // namespace clgauge::evaluator
