#include "harness/judge/example.hpp"

#include <fmt/core.h>

namespace clgauge {

std::string value_text(const Format& format, double value) {
  if (&format == &kInt) return std::to_string(static_cast<std::int64_t>(value));
  return std::isnan(value) ? "nan" : fmt::format("{:a}", value);
}

std::vector<std::string> input_texts(const Function& function, const Format& type,
                                     const Operands& operands) {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < function.arity(); ++i) {
    const Format& format = function.operand_format(i, type);
    texts.push_back(function.signature.operands[i] == Operand::NanCode
                        ? std::to_string(operands[i])
                        : value_text(format, format.decode(operands[i])));
  }
  return texts;
}

std::optional<double> finite_error(UlpError error) {
  return error >= 0 && std::isfinite(error) ? std::optional(recorded_error(error)) : std::nullopt;
}

Example describe(const Function& function, const Observation& seen,
                 std::span<const Operands> vector) {
  const Rule& rule = *seen.rule;
  const Format& format = rule.result_format();
  Example example;
  example.index = seen.witness.index;
  example.inputs = input_texts(function, *rule.type, seen.operands);
  for (std::size_t i = 0; i < function.arity(); ++i) {
    example.input_bits.push_back(fmt::format("0x{:0{}x}", seen.operands[i],
                                             2 * function.operand_format(i, *rule.type).bytes));
  }
  example.got = seen.witness.unwritten ? "unwritten" : value_text(format, seen.got);
  example.expected = value_text(
      format, format.round(seen.truth,
                           rule.may_round_to_nearest ? Rounding::Nearest : Rounding::TowardZero));
  example.second_result = seen.witness.result == 1;
  if (const Interval permitted = permitted_results(rule, seen.call, seen.truth);
      rule.binds() && permitted != kEverything) {
    example.permitted = {value_text(format, static_cast<double>(permitted.low)),
                         value_text(format, static_cast<double>(permitted.high))};
  }
  if (!seen.witness.unwritten) example.ulp = finite_error(seen.verdict().error);
  if (vector.size() > 1) {
    example.lane = seen.witness.index % vector.size();
    for (const Operands& lane : vector)
      example.lanes.push_back(input_texts(function, *rule.type, lane));
  }
  return example;
}

}  // namespace clgauge
