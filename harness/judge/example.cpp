#include "harness/judge/example.hpp"

#include "harness/inputs/literals.hpp"
#include "reference/formatting.hpp"

namespace clgauge {

namespace {

std::vector<std::string> bit_texts(const Overload& overload, const Operands& operands) {
  std::vector<std::string> texts;
  texts.reserve(overload.operands.size());
  for (std::size_t i = 0; i < overload.operands.size(); ++i)
    texts.push_back(formatted("0x{:0{}x}", operands[i], 2 * overload.operands[i].format->bytes));
  return texts;
}

}  // namespace

std::string value_text(const Format& format, Real value) {
  if (format.is_integer()) return formatted("{}", static_cast<__int128_t>(value));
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

Example describe(const CallRule& rule, const CallEvidence& seen, const Literals* literals) {
  const Overload& overload = rule.overload();
  const auto [lane, result] = seen.which;
  Example example;
  example.index = seen.witness.index;
  example.inputs = input_texts(overload, seen.operands[lane]);
  example.input_bits = bit_texts(overload, seen.operands[lane]);
  example.lane = lane;
  example.second_result = result == 1;
  for (std::size_t i = 0; i < overload.width && overload.width > 1; ++i) {
    example.lanes.push_back(input_texts(overload, seen.operands[i]));
    example.lane_bits.push_back(bit_texts(overload, seen.operands[i]));
  }
  if (literals != nullptr) {
    example.literals.assign(literals->begin(), literals->begin() + std::ssize(overload.operands));
    example.call = written_out(overload, *literals);
  }
  const Format& format = *overload.results[result].format;
  const Verdict verdict = rule.judge(seen.operands, seen.which, seen.witness.got);
  example.got =
      seen.witness.unwritten ? kUnwritten : value_text(format, format.value(seen.witness.got));
  if (!seen.witness.unwritten) example.ulp = finite_error(verdict.error);
  example.expected = "any";
  const std::optional<Allowed> allowed = rule.allowed(seen.operands, seen.which);
  if (!allowed) return example;
  const auto rounded = [&](Real value, Rounding mode) {
    return value_text(format, format.is_integer() ? value : format.round(value, mode));
  };
  const auto& [low, high] = allowed->range;
  const bool has_bounds = !rule.rules().empty();
  const bool truncates = has_bounds && !rule.rules()[result].may_round_to_nearest;
  example.expected = rounded(!has_bounds && low == high ? low : allowed->truth,
                             truncates ? Rounding::TowardZero : Rounding::Nearest);
  if (rule.binds() && allowed->range != kEverything && verdict.outcome != Outcome::Unchecked)
    example.permitted = {rounded(low, Rounding::Up), rounded(high, Rounding::Down)};
  return example;
}

}  // namespace clgauge
