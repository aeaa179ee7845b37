#include "harness/kernel/folded_constants.hpp"

#include <regex>
#include <set>

#include "reference/evaluator/stop.hpp"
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

}  // namespace

std::optional<KernelModel> with_inexact_quotients(const KernelModel& model) {
  static const std::regex division("[^/*]/[^/*]");
  const Rule rule =
      rules_for(*find_function("divide"), kFloat, model.licence.device, model.licence.options)
          .front();
  if (rule.rounds_once() || !std::regex_search(model.probe.source, division)) return std::nullopt;
  const std::set<double> literals = float_literals_in(model.probe.source);
  std::optional<KernelModel> freer;
  for (const evaluator::Instruction& instruction : model.program.code) {
    for (const evaluator::Register operand : instruction.operands) {
      const auto* const constant =
          std::get_if<evaluator::Floats>(&model.program.registers[operand].content);
      if (constant == nullptr || instruction.type.bits != 32 || !constant->is_finite() ||
          std::trunc(constant->low) == constant->low || literals.contains(std::fabs(constant->low)))
        continue;
      if (!freer) freer.emplace(model);
      // Clang's own rounding is half an ulp more.
      const Interval range = within_tolerance(
          kFloat, constant->low, (rule.largest_ulps() + 0.5) * kFloat.ulp(constant->low));
      freer->program.registers[operand].content =
          evaluator::Floats{static_cast<double>(range.low), static_cast<double>(range.high)};
    }
  }
  try {
    if (freer)
      freer->evaluation = evaluator::evaluate(freer->program, model.launch, model.licence,
                                              model.evaluation.settings);
    return freer;
  } catch (const evaluator::Stop&) {
    return std::nullopt;
  }
}

}  // namespace clgauge
