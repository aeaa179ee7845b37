#include "reference/evaluator/undefined_results.hpp"

#include "reference/evaluator/conversions.hpp"
#include "reference/formatting.hpp"

namespace clgauge::evaluator {
namespace {

std::string integer_type_name(Scalar type) {
  constexpr std::array kNames{"char", "short", "int", "long"};
  return formatted("{}{}", type.is_signed ? "" : "u", kNames.at(std::countr_zero(type.bytes())));
}

std::string argument_text(double value, Scalar type) {
  if (!type.floating) return formatted("{:.0f}", value);
  return type.bits == 64 ? decimal_text(value) : decimal_text(static_cast<float>(value));
}

}  // namespace

UndefinedResult undefined_result(const Instruction& instruction, const Values& operands) {
  UndefinedResult result{&instruction};
  for (std::size_t i = 0; i < kMaxArity; ++i) {
    if (!instruction.type.floating) {
      result.arguments[i] =
          static_cast<double>(integers_as_reals(*operands[i], instruction.type).low);
    } else if (const Floats range = operands[i]->floats(instruction.type); range.has_numbers()) {
      result.arguments[i] = range.low / 2 + range.high / 2;
    } else {
      result.arguments[i] = kNan;
    }
  }
  return result;
}

std::string operation_text(const Program& program, const UndefinedResult& result) {
  const Instruction& operation = *result.operation;
  std::vector<std::string> arguments;
  arguments.reserve(result.arguments.size());
  for (const double argument : result.arguments)
    arguments.push_back(argument_text(argument, operation.type));
  if (operation.opcode == Opcode::ToInteger)
    return formatted("({}){}", integer_type_name(operation.result_type), arguments[0]);
  if (operation.opcode == Opcode::Call) {
    arguments.resize(operation.function->arity());
    return formatted("{}({})", operation.function->name, join(arguments, ", "));
  }
  return vformatted(program.notes.at(operation.note),
                    std::make_format_args(arguments[0], arguments[1], arguments[2]));
}

std::string complaint_about(const Program& program, const UndefinedResult& result) {
  const std::string text = operation_text(program, result);
  if (result.operation->opcode != Opcode::ToInteger)
    return text + ", whose result OpenCL C does not define for those operands";
  return formatted("{}, which is out of range and so implementation-defined; convert_{}_sat is not",
                   text, integer_type_name(result.operation->result_type));
}

}  // namespace clgauge::evaluator
