// Reads the types and values of LLVM IR.
#pragma once

#include <deque>

#include "reference/evaluator/ir.hpp"
#include "reference/evaluator/ir_text.hpp"
#include "reference/evaluator/tokens.hpp"

namespace clgauge::evaluator {

// Owns the types that it returns. Each method throws Stop at a word that it does not know.
class ValueReader {
 public:
  explicit ValueReader(const IrText& text) : text_(text) {}

  const IrType& type(Tokens& tokens);
  IrValue value(Tokens& tokens, const IrType& of);
  IrValue typed_value(Tokens& tokens);

 private:
  const IrType& named_type(const Tokens& tokens, std::string_view name);
  const IrType& sequence_type(Tokens& tokens, IrType::Kind kind);
  const IrType& struct_type(Tokens& tokens, bool packed);
  const IrType& opaque_type(Tokens& tokens);
  IrValue aggregate(Tokens& tokens, const IrType& of);
  IrValue scalar(Tokens& tokens, const IrType& of);
  IrValue indexed_address(Tokens& tokens);
  IrValue cast_address(Tokens& tokens);
  IrValue address_difference(Tokens& tokens);

  const IrText& text_;
  std::map<std::string_view, const IrType*> named_types_;
  std::deque<IrType> types_;
  std::size_t depth_ = 0;
  Record last_record_ = 0;
};

// The flags of getelementptr. They promise that it stays in bounds, which the machine checks.
inline constexpr std::string_view kIndexFlags = "inbounds nuw nusw";

// Reads `addrspace(N)`, if that comes next.
std::size_t read_address_space(Tokens& tokens);

}  // namespace clgauge::evaluator
