#include "reference/evaluator/value_reader.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "reference/evaluator/stop.hpp"

namespace clgauge::evaluator {
namespace {

constexpr std::size_t kDeepestNesting = 256;
constexpr std::size_t kMostLanes = 128;
constexpr std::size_t kLargestType = std::size_t{1} << 40U;

// Counts one level of a type or a value inside another.
class Nesting {
 public:
  explicit Nesting(std::size_t& depth) : depth_(depth) {
    if (depth_ == kDeepestNesting)
      throw Stop(Stop::Kind::Unsupported, "a type or a constant that nests over 256 levels deep");
    ++depth_;
  }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --depth_; }

 private:
  std::size_t& depth_;
};

std::optional<Scalar> scalar_named(std::string_view name) {
  static const std::map<std::string_view, Scalar> scalars{
      {"i1", kBool},        {"i8", kByte},         {"i16", {16}},
      {"i32", {32}},        {"i64", kWord},        {"ptr", kWord},
      {"half", {16, true}}, {"float", {32, true}}, {"double", {64, true}}};
  const auto found = scalars.find(name);
  return found == scalars.end() ? std::nullopt : std::optional(found->second);
}

std::size_t aligned(std::size_t offset, std::size_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

std::optional<Bits> floating_bits(std::string_view token, const Format& format) {
  if (&format == &kHalf)
    return token.starts_with("0xH") ? whole_token_as<std::uint16_t>(token.substr(3), 16)
                                    : std::nullopt;
  std::optional<double> number;
  // In hexadecimal, even a float is written as the bits of a double.
  if (token.starts_with("0x")) {
    if (const auto bits = whole_token_as<Bits>(token.substr(2), 16))
      number = std::bit_cast<double>(*bits);
  } else if (token.contains('.')) {
    number = whole_token_as<double>(token);
  }
  if (!number || !(std::isnan(*number) || format.round(*number) == *number)) return std::nullopt;
  return format.encode(*number);
}

std::optional<Bits> integer_bits(std::string_view token, Scalar type) {
  if (type.bits == 1 && is_among(token, "false true")) return token == "true";
  if (type.bits == kWord.bits && token == "null") return 0;
  const std::optional number = whole_token_as<std::int64_t>(token);
  const auto largest = static_cast<std::int64_t>(type.mask() / 2);
  if (!number || *number > largest || *number < -largest - 1) return std::nullopt;
  return static_cast<Bits>(*number) & type.mask();
}

}  // namespace

std::size_t read_address_space(Tokens& tokens) {
  if (!tokens.accept("addrspace")) return 0;
  tokens.expect("(");
  const std::size_t space = tokens.count();
  tokens.expect(")");
  return space;
}

const IrType& ValueReader::type(Tokens& tokens) {
  const Nesting nesting(depth_);
  const std::string_view name = tokens.next();
  if (name == "[") return sequence_type(tokens, IrType::Kind::Array);
  if (name == "{") return struct_type(tokens, false);
  if (name == "<")
    return tokens.accept("{") ? struct_type(tokens, true)
                              : sequence_type(tokens, IrType::Kind::Vector);
  if (name == "target") return opaque_type(tokens);
  if (name == "ptr") read_address_space(tokens);
  return named_type(tokens, name);
}

const IrType& ValueReader::named_type(const Tokens& tokens, std::string_view name) {
  const IrType*& known = named_types_[name];
  if (known != nullptr) return *known;
  if (const std::optional<Scalar> scalar = scalar_named(name)) {
    known = &types_.emplace_back(IrType{
        IrType::Kind::Scalar, *scalar, 1, scalar->bytes(), scalar->bytes(), {}, {}, name == "ptr"});
  } else if (name == "void") {
    known = &types_.emplace_back();
  } else if (text_.types.contains(name)) {
    Tokens definition(text_.types.at(name));
    definition.expect("type");
    IrType& defined = types_.emplace_back(type(definition));
    definition.expect_end();
    if (name.starts_with("%struct.")) defined.record = ++last_record_;
    known = &defined;
  } else {
    tokens.refuse(name);
  }
  return *known;
}

const IrType& ValueReader::sequence_type(Tokens& tokens, IrType::Kind kind) {
  const bool is_vector = kind == IrType::Kind::Vector;
  const std::string_view count_token = tokens.peek();
  const std::size_t count = tokens.count();
  tokens.expect("x");
  const IrType& element = type(tokens);
  tokens.expect(is_vector ? ">" : "]");
  if (is_vector ? count == 0 || count > kMostLanes || element.kind != IrType::Kind::Scalar
                : count > kLargestType / std::max<std::size_t>(element.size, 1))
    tokens.refuse(count_token);
  const std::size_t size = element.size * (is_vector ? std::bit_ceil(count) : count);
  return types_.emplace_back(
      IrType{kind, element.scalar, count, size, is_vector ? size : element.alignment, {&element}});
}

const IrType& ValueReader::struct_type(Tokens& tokens, bool packed) {
  IrType record{IrType::Kind::Struct};
  for (; !tokens.accept("}"); ++record.count) {
    if (record.count > 0) tokens.expect(",");
    const IrType& member = type(tokens);
    const std::size_t alignment = packed ? 1 : member.alignment;
    record.members.push_back(&member);
    record.offsets.push_back(aligned(record.size, alignment));
    record.size = record.offsets.back() + member.size;
    record.alignment = std::max(record.alignment, alignment);
  }
  if (packed) tokens.expect(">");
  record.size = aligned(record.size, record.alignment);
  return types_.emplace_back(std::move(record));
}

// An image, a sampler or an event, which Clang 15 and 16 write as a pointer.
const IrType& ValueReader::opaque_type(Tokens& tokens) {
  tokens.expect("(");
  tokens.name('"');
  while (tokens.accept(",")) {
    if (!tokens.accept("void")) tokens.count();
  }
  tokens.expect(")");
  return named_type(tokens, "ptr");
}

IrValue ValueReader::typed_value(Tokens& tokens) {
  const IrType& of = type(tokens);
  return value(tokens, of);
}

IrValue ValueReader::value(Tokens& tokens, const IrType& of) {
  const Nesting nesting(depth_);
  if (of.kind == IrType::Kind::Void) tokens.refuse("void");
  if (tokens.peek().starts_with('%')) return {IrValue::Kind::Local, &of, tokens.next()};
  if (tokens.accept_among("undef poison")) return {IrValue::Kind::Undefined, &of};
  if (tokens.accept("zeroinitializer")) return {IrValue::Kind::Number, &of};
  IrValue read = of.kind == IrType::Kind::Scalar ? scalar(tokens, of) : aggregate(tokens, of);
  read.type = &of;
  return read;
}

IrValue ValueReader::aggregate(Tokens& tokens, const IrType& of) {
  const auto member = [&](std::size_t index) {
    const std::string_view start = tokens.peek();
    IrValue read = typed_value(tokens);
    if (read.kind == IrValue::Kind::Local || read.type->size != of.member(index).size)
      tokens.refuse(start);
    return read;
  };
  if (of.kind == IrType::Kind::Vector && tokens.accept("splat")) {
    tokens.expect("(");
    IrValue lane = member(0);
    tokens.expect(")");
    return lane;
  }
  if (of.kind == IrType::Kind::Array && tokens.peek().starts_with("c\""))
    return {IrValue::Kind::Text, &of, tokens.next()};
  const bool is_struct = of.kind == IrType::Kind::Struct;
  const bool is_packed = is_struct && tokens.accept("<");
  std::string_view brackets = is_struct ? "{}" : "[]";
  if (of.kind == IrType::Kind::Vector) brackets = "<>";
  tokens.expect(brackets.substr(0, 1));
  IrValue list{IrValue::Kind::Members};
  for (std::size_t i = 0; i < of.count; ++i) {
    if (i > 0) tokens.expect(",");
    list.members.push_back(member(i));
  }
  tokens.expect(brackets.substr(1));
  if (is_packed) tokens.expect(">");
  return list;
}

IrValue ValueReader::scalar(Tokens& tokens, const IrType& of) {
  const std::string_view token = tokens.next();
  if (!of.scalar.floating) {
    if (token.starts_with('@')) return {IrValue::Kind::Address, &of, token};
    if (token == "getelementptr") return indexed_address(tokens);
    if (token == "addrspacecast") return cast_address(tokens);
    if (token == "sub") return address_difference(tokens);
    if (token == "ptrtoint") {
      IrValue address = cast_address(tokens);
      if (address.kind == IrValue::Kind::Address) address.kind = IrValue::Kind::AddressValue;
      if (address.kind == IrValue::Kind::Number) address.bits &= of.scalar.mask();
      return address;
    }
  }
  const std::optional<Bits> bits = of.scalar.floating ? floating_bits(token, of.scalar.format())
                                                      : integer_bits(token, of.scalar);
  if (!bits) tokens.refuse(token);
  return {.kind = IrValue::Kind::Number, .bits = *bits};
}

IrValue ValueReader::indexed_address(Tokens& tokens) {
  while (tokens.accept_among(kIndexFlags)) {
  }
  tokens.expect("(");
  const IrType* inner = &type(tokens);
  tokens.expect(",");
  IrValue address = typed_value(tokens);
  for (bool first = true; tokens.accept(","); first = false) {
    const IrValue position = typed_value(tokens);
    const unsigned spare_bits = kWord.bits - position.type->scalar.bits;
    if (position.kind != IrValue::Kind::Number || position.type->kind != IrType::Kind::Scalar)
      tokens.refuse("getelementptr");
    const auto index =
        static_cast<Bits>(static_cast<std::int64_t>(position.bits << spare_bits) >> spare_bits);
    if (!first && !inner->has_member(index)) tokens.refuse("getelementptr");
    address.bits += first ? index * inner->size : inner->offset_of(index);
    if (!first) inner = &inner->member(index);
  }
  tokens.expect(")");
  return address;
}

IrValue ValueReader::cast_address(Tokens& tokens) {
  tokens.expect("(");
  IrValue address = typed_value(tokens);
  tokens.expect("to");
  type(tokens);
  tokens.expect(")");
  return address;
}

// Only that of two addresses in one variable is the same on every device.
IrValue ValueReader::address_difference(Tokens& tokens) {
  tokens.expect("(");
  const IrValue first = typed_value(tokens);
  tokens.expect(",");
  const IrValue second = typed_value(tokens);
  tokens.expect(")");
  if (first.kind != IrValue::Kind::AddressValue || second.kind != first.kind ||
      second.name != first.name)
    tokens.refuse("sub");
  return {.kind = IrValue::Kind::Number,
          .bits = (first.bits - second.bits) & first.type->scalar.mask()};
}

}  // namespace clgauge::evaluator
