#include "harness/judge/example.hpp"

#include <format>

#include "reference/formatting.hpp"

namespace clgauge {

namespace {

std::vector<std::string> bit_texts(const Overload& overload, const Operands& operands) {
  std::vector<std::string> texts;
  texts.reserve(overload.operands.size());
  for (std::size_t i = 0; i < overload.operands.size(); ++i)
    texts.push_back(std::format("0x{:0{}x}", operands[i], 2 * overload.operands[i].format->bytes));
  return texts;
}

}  // namespace

std::string value_text(const Format& format, Real value) {
  if (format.is_integer()) return std::format("{}", static_cast<__int128_t>(value));
  return std::isnan(value) ? "nan" : hex_float(static_cast<double>(value));
}

std::vector<std::string> input_texts(const Overload& overload, const Operands& operands) {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < overload.operands.size(); ++i) {
    const Format& format = *overload.operands[i].format;
    texts.push_back(value_text(format, format.value(operands[i])));
  }
  return texts;
}

std::optional<double> finite_error(UlpError error) {
  return error >= 0 && std::isfinite(error) ? std::optional(recorded_error(error)) : std::nullopt;
}

Example describe_operands(const Overload& overload, std::span<const Operands> vector,
                          std::size_t lane) {
  Example example;
  example.inputs = input_texts(overload, vector[lane]);
  example.input_bits = bit_texts(overload, vector[lane]);
  example.lane = lane;
  for (std::size_t i = 0; i < vector.size() && vector.size() > 1; ++i) {
    example.lanes.push_back(input_texts(overload, vector[i]));
    example.lane_bits.push_back(bit_texts(overload, vector[i]));
  }
  return example;
}

Example describe(const Overload& overload, const Observation& seen,
                 std::span<const Operands> vector) {
  const Rule& rule = *seen.rule;
  const Format& format = rule.result_format();
  Example example = describe_operands(overload, vector, seen.witness.index % vector.size());
  example.index = seen.witness.index;
  example.got = seen.witness.unwritten ? "unwritten" : value_text(format, seen.got);
  example.expected = value_text(
      format, format.round(seen.truth,
                           rule.may_round_to_nearest ? Rounding::Nearest : Rounding::TowardZero));
  example.second_result = seen.witness.result == 1;
  if (const Interval permitted = permitted_results(rule, seen.call, seen.truth);
      rule.binds() && permitted != kEverything) {
    example.permitted = {value_text(format, permitted.low), value_text(format, permitted.high)};
  }
  if (!seen.witness.unwritten) example.ulp = finite_error(seen.verdict().error);
  return example;
}

}  // namespace clgauge
