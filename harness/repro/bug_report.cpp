#include "harness/repro/bug_report.hpp"

#include "harness/base/text.hpp"
#include "harness/cases/kernel/catalog.hpp"
#include "harness/cases/kernel/kernel_example.hpp"
#include "harness/cases/kernel/model.hpp"
#include "harness/plan/case_names.hpp"
#include "harness/report/evidence.hpp"
#include "harness/report/summary.hpp"
#include "harness/repro/shrinkers.hpp"
#include "harness/translate/predefined.hpp"

namespace clgauge {
namespace {

FailureMode symptom_recorded(const CaseResult& finding, const Capabilities& device) {
  if (must_refuse(device, finding.options)) return FailureMode::Builds;
  if (finding.status == Status::Error) return FailureMode::BuildFails;
  if (finding.status == Status::Crash) return FailureMode::Crashes;
  return finding.status == Status::Timeout ? FailureMode::Hangs : FailureMode::WrongValue;
}

std::optional<Shrunk> shrink(Reducer& reducer, const Investigation& investigation) {
  const CaseResult& finding = investigation.finding;
  const FailureMode symptom = symptom_recorded(finding, investigation.recorded.device.capabilities);
  const std::uint64_t seed = investigation.run.settings.seed;
  if (std::optional<KernelProbe> probe = investigation.run.user_kernel) {
    // So that the same branches are taken under other options, and on other devices.
    const DeviceInfo& device = investigation.recorded.device;
    const MacroStates macros = recorded_macros(*probe, device, finding.options);
    pin_macros(*probe, macros,
               unusual_macros(macros, dialect_for(device.capabilities, finding.options)));
    return shrink_kernel(reducer, *probe, finding, symptom, seed);
  }
  const Case what = parse_case_id(finding.id);
  return what.is_whole_kernel()
             ? shrink_kernel(reducer, shipped_probe(what.kernel), finding, symptom, seed)
             : shrink_call(reducer, what, finding, symptom, seed);
}

// A right result is worth showing too, where it is of the same output.
std::string outcome_of(Reducer& reducer, const std::optional<Candidate>& candidate,
                       const BugReport& report, bool has_same_layout = true) {
  if (!candidate) return "does not apply";
  const TrialOutcome outcome = reducer.observe(*candidate);
  if (outcome.symptom != FailureMode::None) return outcome.text();
  if (outcome.trial.ending == Trial::Ending::BuildFailed) return "rightly refused";
  if (report.outcome.examination.wrong.empty() || !has_same_layout) return "no fault";
  const evaluator::Output& output = report.outcome.examination.wrong.front().output;
  return "no fault: " +
         with_decimal(number_text(output.type,
                                  output.number(bits_at(outcome.trial.readback.buffers, output))));
}

void try_variations(Reducer& reducer, const Shrunk& shrunk, BugReport& report) {
  const std::string& options = report.candidate.program.options;
  const auto try_options = [&](const std::string& change, const std::string& others) {
    report.variations.push_back(
        {change,
         outcome_of(reducer, shrunk.remake(reducer.device().capabilities, others), report)});
  };
  for (const std::string& word : words_of(options))
    try_options("without " + word, without_option(options, word));
  if (!options.contains("-cl-opt-disable"))
    try_options("with -cl-opt-disable", options + (options.empty() ? "" : " ") + "-cl-opt-disable");
  for (const auto& [type, candidate] : shrunk.other_widths)
    report.variations.push_back({"as " + type, outcome_of(reducer, candidate, report, false)});
}

void try_other_devices(const Investigation& investigation, const Shrunk& shrunk,
                       BugReport& report) {
  for (const DeviceInfo& other : investigation.installed) {
    if (other.index == investigation.device.index) continue;
    Reducer reducer(other, investigation.timeouts, std::nullopt);
    report.other_devices.push_back(
        {device_title(other),
         outcome_of(reducer, shrunk.remake(other.capabilities, report.candidate.program.options),
                    report)});
  }
}

}  // namespace

std::optional<BugReport> investigate(const Investigation& investigation) {
  const std::optional<ToolchainChoice>& toolchain = investigation.run.settings.toolchain;
  Reducer reducer(investigation.device, investigation.timeouts, toolchain);
  const std::optional<Shrunk> shrunk = shrink(reducer, investigation);
  if (!shrunk) return std::nullopt;
  BugReport report{investigation.device, investigation.finding, reducer.best(),
                   reducer.outcome(),    shrunk->diagnosis,     shrunk->remark};
  report.toolchain = toolchain;
  if (investigation.finding.standing == Standing::New)
    report.last_good_driver = investigation.recorded.baseline_driver;
  const bool is_costly = report.outcome.symptom == FailureMode::Hangs ||
                         report.outcome.symptom == FailureMode::Crashes;
  for (; report.tries < (is_costly ? 3U : 10U); ++report.tries)
    report.repeats += reducer.observe(reducer.best()).symptom == report.outcome.symptom ? 1 : 0;
  const Trial last = reducer.observe(reducer.best(), true).trial;
  report.outcome.trial.log = last.log;
  report.outcome.trial.binary = last.binary;
  // Each variation would take a board's compiler hours.
  if (!toolchain || toolchain->board.empty()) try_variations(reducer, *shrunk, report);
  try_other_devices(investigation, *shrunk, report);
  return report;
}

}  // namespace clgauge
