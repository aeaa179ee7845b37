#include "reference/evaluator/ir.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

#include "reference/evaluator/stop.hpp"

namespace clgauge::evaluator {
namespace {

constexpr std::string_view kPunctuation = "()[]{}<>,=:*|";

std::optional<Scalar> scalar_named(std::string_view name) {
  static const std::map<std::string_view, Scalar> scalars{
      {"i1", kBool},        {"i8", kByte},         {"i16", {16}},
      {"i32", {32}},        {"i64", kWord},        {"ptr", kWord},
      {"half", {16, true}}, {"float", {32, true}}, {"double", {64, true}}};
  const auto found = scalars.find(name);
  return found == scalars.end() ? std::nullopt : std::optional(found->second);
}

bool is_attribute(std::string_view token) {
  constexpr auto kValueWords = std::to_array<std::string_view>(
      {"void", "true", "false", "null", "undef", "poison", "zeroinitializer", "getelementptr",
       "addrspacecast", "ptrtoint", "inttoptr", "bitcast"});
  const bool is_word =
      !token.empty() && token[0] >= 'a' && token[0] <= 'z' && !token.ends_with('"');
  const bool is_integer_type = token.size() > 1 && token[0] == 'i' && token[1] <= '9';
  return is_word && !is_integer_type && !scalar_named(token) &&
         std::ranges::count(kValueWords, token) == 0;
}

std::size_t aligned(std::size_t offset, std::size_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

std::string_view take_line(std::string_view& text) {
  std::size_t end = std::min(text.find('\n'), text.size());
  // A switch lists its cases on further lines.
  if (text.starts_with("  switch "))
    end = std::min(text.find('\n', text.find("\n  ]") + 1), text.size());
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  return line;
}

}  // namespace

std::string_view Tokens::next() {
  rest_.remove_prefix(std::min(rest_.find_first_not_of(" \n"), rest_.size()));
  const auto ends_word = [](char c) {
    return c == ' ' || c == '\n' || kPunctuation.find(c) != std::string_view::npos;
  };
  std::size_t length = !rest_.empty() && ends_word(rest_[0]) ? 1 : 0;
  if (length == 0) {
    for (bool quoted = false; length < rest_.size() && (quoted || !ends_word(rest_[length]));
         ++length)
      quoted ^= rest_[length] == '"';
  }
  const std::string_view token = rest_.substr(0, length);
  rest_.remove_prefix(length);
  return token;
}

bool Tokens::accept(std::string_view token) {
  const bool present = peek() == token;
  if (present) next();
  return present;
}

void Tokens::expect(std::string_view token) {
  if (!accept(token)) refuse();
}

std::int64_t Tokens::number() {
  const std::string_view token = next();
  std::int64_t value = 0;
  if (std::from_chars(token.begin(), token.end(), value).ec != std::errc{}) refuse();
  return value;
}

bool Tokens::skip_past(std::string_view token) {
  Tokens ahead = *this;
  for (std::string_view seen = ahead.next(); seen != token; seen = ahead.next()) {
    if (seen.empty()) return false;
  }
  *this = ahead;
  return true;
}

void Tokens::skip_attributes() {
  while (is_attribute(peek())) {
    if (next() == "align") next();
    if (accept("(")) skip_past(")");
  }
}

void Tokens::refuse() const {
  throw Stop(Stop::Kind::Unsupported, "the construct '" + std::string(line_.substr(0, 120)) + "'");
}

IrModule::IrModule(std::string_view text) {
  IrFunction* open = nullptr;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    const std::string_view name = Tokens(line).next();
    const std::string_view definition = line.substr(std::min(name.size() + 3, line.size()));
    if (name.empty()) continue;
    if (line == "}") {
      open = nullptr;
    } else if (open != nullptr) {
      open->body.push_back(line);
    } else if (name == "define") {
      open = &(functions[Tokens(line.substr(std::min(line.find('@'), line.size()))).next()] = {line,
                                                                                               {}});
    } else if (name[0] == '%') {
      type_texts_[name] = definition;
    } else if (name[0] == '@' || name[0] == '!') {
      (name[0] == '@' ? globals : metadata)[name] = definition;
    }
  }
}

const IrType& IrModule::read_type(Tokens& tokens) {
  const std::string_view name = tokens.next();
  if (name == "ptr" && tokens.accept("addrspace")) tokens.skip_past(")");
  if (name == "[") return read_sequence(tokens, IrType::Kind::Array);
  if (name == "{") return read_struct(tokens, false);
  if (name == "<")
    return tokens.accept("{") ? read_struct(tokens, true)
                              : read_sequence(tokens, IrType::Kind::Vector);
  const IrType*& known = named_types_[name];
  if (known != nullptr) return *known;
  if (const std::optional<Scalar> scalar = scalar_named(name)) {
    known = &types_.emplace_back(
        IrType{IrType::Kind::Scalar, *scalar, 1, scalar->bytes(), scalar->bytes()});
  } else if (name == "void") {
    known = &types_.emplace_back();
  } else if (auto text = type_texts_.extract(name)) {
    Tokens definition(text.mapped());
    definition.expect("type");
    known = &read_type(definition);
  } else {
    tokens.refuse();
  }
  return *known;
}

const IrType& IrModule::read_sequence(Tokens& tokens, IrType::Kind kind) {
  const bool is_vector = kind == IrType::Kind::Vector;
  const auto count = static_cast<std::size_t>(tokens.number());
  tokens.expect("x");
  const IrType& element = read_type(tokens);
  tokens.expect(is_vector ? ">" : "]");
  const std::size_t size = element.size * (is_vector ? std::bit_ceil(count) : count);
  return types_.emplace_back(
      IrType{kind, element.scalar, count, size, is_vector ? size : element.alignment, {&element}});
}

const IrType& IrModule::read_struct(Tokens& tokens, bool packed) {
  IrType type{IrType::Kind::Struct};
  for (; !tokens.accept("}"); tokens.accept(",")) {
    const IrType& member = read_type(tokens);
    const std::size_t alignment = packed ? 1 : member.alignment;
    type.members.push_back(&member);
    type.offsets.push_back(aligned(type.size, alignment));
    type.size = type.offsets.back() + member.size;
    type.alignment = std::max(type.alignment, alignment);
  }
  if (packed) tokens.expect(">");
  type.size = aligned(type.size, type.alignment);
  return types_.emplace_back(std::move(type));
}

std::string unquoted(std::string_view token) {
  std::string bytes;
  for (std::size_t i = token.find('"') + 1; i + 1 < token.size(); ++i) {
    unsigned code = static_cast<unsigned char>(token[i]);
    if (token[i] == '\\' && token[++i] != '\\') {
      std::from_chars(&token[i], &token[i] + 2, code, 16);
      ++i;
    }
    bytes += static_cast<char>(code);
  }
  return bytes;
}

}  // namespace clgauge::evaluator
