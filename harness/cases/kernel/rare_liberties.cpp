#include "harness/cases/kernel/rare_liberties.hpp"

#include <ranges>
#include <regex>
#include <set>

#include "reference/verdict.hpp"

namespace clgauge {
namespace {

std::set<double> float_literals_in(const std::string& source) {
  static const std::regex number(R"((^|[^\w.])(\.?\d([eEpP][-+]|[\w.]){0,500}))");
  std::set<double> literals;
  for (std::sregex_iterator match(source.begin(), source.end(), number);
       match != std::sregex_iterator(); ++match)
    literals.insert(std::strtof(match->str(2).c_str(), nullptr));
  return literals;
}

// Clang rounds a quotient of constants correctly, where a device may be out by the bound of
// division. Any float that the source does not spell out may be one. False if there is none.
bool free_quotients(evaluator::Program& freer, const KernelModel& model) {
  static const std::regex division("[^/*]/[^/*]");
  const Rule rule =
      rules_for(*find_function("divide"), kFloat, model.licence.device, model.licence.options)
          .front();
  if (rule.rounds_once() || !std::regex_search(model.probe.source, division)) return false;
  const std::set<double> literals = float_literals_in(model.probe.source);
  bool found = false;
  for (const evaluator::Instruction& instruction : model.program.code) {
    for (const evaluator::Register operand : instruction.operands) {
      const auto* const constant =
          std::get_if<evaluator::Floats>(&model.program.registers[operand].content);
      if (constant == nullptr || instruction.type.bits != 32 || !constant->is_finite() ||
          std::trunc(constant->low) == constant->low || literals.contains(std::fabs(constant->low)))
        continue;
      // Clang's own rounding is half an ulp more.
      const Interval range = within_tolerance(
          kFloat, constant->low, (rule.largest_ulps() + 0.5) * kFloat.ulp(constant->low));
      freer.registers[operand].content =
          evaluator::Floats{static_cast<double>(range.low), static_cast<double>(range.high)};
      found = true;
    }
  }
  return found;
}

// C99 6.5p8 lets an expression be contracted whole, but an assignment or a call rounds its value.
// False if no operation feeds another.
bool free_intermediates(evaluator::Program& program) {
  using enum evaluator::Opcode;
  std::vector<bool> is_rounded(program.registers.size());
  bool found = false;
  for (evaluator::Instruction& instruction : program.code | std::views::reverse) {
    const bool is_operator =
        instruction.contracts &&
        (instruction.opcode == Add || instruction.opcode == Multiply ||
         (instruction.opcode == Call && instruction.function->family == Family::Division));
    instruction.is_intermediate =
        (is_operator || instruction.opcode == Negate) && !is_rounded[instruction.result];
    found |= instruction.is_intermediate;
    if (is_operator || instruction.is_intermediate) continue;
    for (const evaluator::Register operand : instruction.operands) is_rounded[operand] = true;
  }
  return found;
}

}  // namespace

std::optional<KernelModel> with_rare_liberties(const KernelModel& model) {
  KernelModel freer{model.probe, model.dialect, model.licence, model.program, model.launch};
  const bool has_quotients = free_quotients(freer.program, model);
  if (!free_intermediates(freer.program) && !has_quotients) return std::nullopt;
  freer.evaluation =
      evaluator::evaluate(freer.program, freer.launch, freer.licence, model.evaluation.settings);
  return freer;
}

}  // namespace clgauge
