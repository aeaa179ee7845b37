// The values that a function names while it is being lowered.
#pragma once

#include <set>

#include "reference/evaluator/constants.hpp"
#include "reference/evaluator/stop.hpp"
#include "reference/formatting.hpp"

namespace clgauge::evaluator {

// What all the functions of one kernel share.
struct LoweringContext {
  explicit LoweringContext(std::string_view ir) : text(ir) {}

  IrText text;
  IrReader reader{text};
  DebugInfo debug{text};
  Program program{};
  Assembler out{program};
  Constants constants{reader, debug, program, out};
  std::size_t depth = 0;
};

inline void require_registers(const IrType& type) {
  if (!type.fits_registers())
    throw Stop(Stop::Kind::Unsupported, "a struct or an array as the value of one operation");
}

// One call of one function.
struct Scope {
  Registers lanes_of(const IrValue& value) {
    require_registers(*value.type);
    if (value.kind != IrValue::Kind::Local) return context.constants.lanes_of(value);
    const auto known = values.find(value.name);
    if (known == values.end() || known->second.size() != value.type->count)
      throw Stop(Stop::Kind::Unsupported,
                 formatted("a use of {} that no definition precedes", value.name));
    return {value.type->scalar, known->second.registers};
  }

  std::vector<Registers> operands_of(const IrInstruction& instruction) {
    std::vector<Registers> operands;
    operands.reserve(instruction.operands.size());
    for (const IrValue& operand : instruction.operands) operands.push_back(lanes_of(operand));
    return operands;
  }

  LoweringContext& context;
  std::map<std::string_view, Registers> values{};
  std::map<std::string_view, Record> records{};  // of the addresses of members
  // Clang's integers have no sign. These values come from variables with signed vectors.
  std::set<std::string_view> signed_vectors{};
};

}  // namespace clgauge::evaluator
