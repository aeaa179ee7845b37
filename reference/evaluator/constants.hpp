// The constants of a translation, and the variables at program scope that they may point to.
#pragma once

#include "reference/evaluator/assembler.hpp"
#include "reference/evaluator/ir_reader.hpp"

namespace clgauge::evaluator {

// Gives a variable the name and type that the debug node `variable` declares.
void describe(Object& object, DebugInfo& debug, std::string_view variable);

class Constants {
 public:
  Constants(IrReader& reader, DebugInfo& debug, Program& program, Assembler& assembler)
      : reader_(reader), debug_(debug), program_(program), assembler_(assembler) {}

  // Of a scalar or vector type.
  Registers lanes_of(const IrValue& constant);

 private:
  Register register_for(const IrValue& constant, Scalar type);
  Bits bits_of(const IrValue& constant);
  void write_to(std::byte* bytes, const IrValue& constant);
  Address variable(std::string_view name);

  IrReader& reader_;
  DebugInfo& debug_;
  Program& program_;
  Assembler& assembler_;
  std::map<std::string_view, Address> variables_;
};

}  // namespace clgauge::evaluator
