// The text of the LLVM IR that Clang writes without optimisation: its tokens, types and parts.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reference/evaluator/scalar.hpp"

namespace clgauge::evaluator {

// Each method throws Stop at text that it does not expect.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : line_(text), rest_(text) {}

  // Empty at the end.
  std::string_view next();
  [[nodiscard]] std::string_view peek() const { return Tokens(*this).next(); }
  bool accept(std::string_view token);
  void expect(std::string_view token);
  std::int64_t number();
  // Moves past the next `token`, if there is one.
  bool skip_past(std::string_view token);
  // Moves past words such as `noundef` and `align 4`, up to a type or a value.
  void skip_attributes();
  [[noreturn]] void refuse() const;

 private:
  std::string_view line_;
  std::string_view rest_;
};

struct IrType {
  enum class Kind : std::uint8_t { Void, Scalar, Vector, Array, Struct };
  Kind kind = Kind::Void;
  Scalar scalar{};        // also of a vector's lanes
  std::size_t count = 0;  // of lanes or elements; 1 for a scalar
  std::size_t size = 0;
  std::size_t alignment = 1;
  std::vector<const IrType*> members{};  // or the one element type
  std::vector<std::size_t> offsets{};
};

struct IrFunction {
  std::string_view header;
  std::vector<std::string_view> body;  // an instruction or a label each
};

// Refers to the text, which must outlive it.
class IrModule {
 public:
  explicit IrModule(std::string_view text);

  const IrType& read_type(Tokens& tokens);

  // By name, with the @ or !.
  std::map<std::string_view, IrFunction> functions;
  std::map<std::string_view, std::string_view> globals;
  std::map<std::string_view, std::string_view> metadata;

 private:
  const IrType& read_sequence(Tokens& tokens, IrType::Kind kind);
  const IrType& read_struct(Tokens& tokens, bool packed);

  std::map<std::string_view, std::string_view> type_texts_;
  std::map<std::string_view, const IrType*> named_types_;
  std::deque<IrType> types_;
};

// The bytes of a token such as c"a\0A".
std::string unquoted(std::string_view token);

}  // namespace clgauge::evaluator
