// The constants of a translation, and the variables at program scope that they may point to.
#pragma once

#include "reference/evaluator/assembler.hpp"

namespace clgauge::evaluator {

// Gives a variable the name and type that the debug node `variable` declares.
void describe(Object& object, DebugInfo& debug, std::string_view variable);

// Moves `type` to the member or element `index`. Returns the bytes from one element to the next,
// or a member's offset.
std::size_t step_into(const IrType*& type, std::size_t index);

class Constants {
 public:
  Constants(IrModule& module, DebugInfo& debug, Program& program, Assembler& assembler)
      : module_(module), debug_(debug), program_(program), assembler_(assembler) {}

  // Of a scalar or vector type.
  Lanes read(Tokens& tokens, const IrType& type);

 private:
  // Nothing if it is undefined.
  std::optional<Bits> read_scalar(Tokens& tokens, Scalar type);
  Bits read_expression(Tokens& tokens, bool indexes);
  void read_into(Tokens& tokens, const IrType& type, std::byte* bytes);
  Address global(std::string_view name);

  IrModule& module_;
  DebugInfo& debug_;
  Program& program_;
  Assembler& assembler_;
  std::map<std::string_view, Address> globals_;
};

}  // namespace clgauge::evaluator
