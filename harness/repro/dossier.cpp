#include "harness/repro/dossier.hpp"

#include "harness/kernel/catalog.hpp"
#include "harness/kernel/device_macros.hpp"
#include "harness/kernel/kernel_example.hpp"
#include "harness/kernel/model.hpp"
#include "harness/report/evidence.hpp"
#include "harness/report/summary.hpp"
#include "harness/repro/shrinkers.hpp"
#include "harness/text.hpp"

namespace clgauge {
namespace {

Manifestation symptom_recorded(const CaseResult& finding, const Capabilities& device) {
  if (must_refuse(device, finding.options)) return Manifestation::Builds;
  if (finding.status == Status::Error) return Manifestation::BuildFails;
  if (finding.status == Status::Crash) return Manifestation::Crashes;
  return finding.status == Status::Timeout ? Manifestation::Hangs : Manifestation::WrongValue;
}

std::optional<Shrunk> shrink(Laboratory& laboratory, const Investigation& investigation) {
  const CaseResult& finding = investigation.finding;
  const Manifestation symptom =
      symptom_recorded(finding, investigation.recorded.device.capabilities);
  const std::uint64_t seed = investigation.run.settings.seed;
  if (std::optional<KernelProbe> probe = investigation.run.user_kernel) {
    // So that the same branches are taken under other options, and on other devices.
    const DeviceInfo& device = investigation.recorded.device;
    const MacroStates macros = recorded_macros(*probe, device, finding.options);
    pin_macros(*probe, macros,
               unusual_macros(macros, dialect_for(device.capabilities, finding.options)));
    return shrink_kernel(laboratory, *probe, finding, symptom, seed);
  }
  const Case what = parse_case_id(finding.id);
  return what.is_whole_kernel()
             ? shrink_kernel(laboratory, shipped_probe(what.kernel), finding, symptom, seed)
             : shrink_call(laboratory, what, finding, symptom, seed);
}

// A right result is worth showing too, where it is of the same output.
std::string outcome_of(Laboratory& laboratory, const std::optional<Candidate>& candidate,
                       const Dossier& dossier, bool has_same_layout = true) {
  if (!candidate) return "does not apply";
  const Sighting sighting = laboratory.observe(*candidate);
  if (sighting.symptom != Manifestation::None) return sighting.text();
  if (sighting.trial.ending == Trial::Ending::BuildFailed) return "rightly refused";
  if (dossier.sighting.examination.wrong.empty() || !has_same_layout) return "no fault";
  const evaluator::Output& output = dossier.sighting.examination.wrong.front().output;
  return "no fault: " +
         with_decimal(number_text(output.type,
                                  output.number(bits_at(sighting.trial.readback.buffers, output))));
}

void try_variations(Laboratory& laboratory, const Shrunk& shrunk, Dossier& dossier) {
  const std::string& options = dossier.specimen.options;
  const auto try_options = [&](const std::string& change, const std::string& others) {
    dossier.variations.push_back(
        {change,
         outcome_of(laboratory, shrunk.remake(laboratory.device().capabilities, others), dossier)});
  };
  for (const std::string& word : words_of(options))
    try_options("without " + word, without_option(options, word));
  if (!options.contains("-cl-opt-disable"))
    try_options("with -cl-opt-disable", options + (options.empty() ? "" : " ") + "-cl-opt-disable");
  for (const auto& [type, candidate] : shrunk.other_widths)
    dossier.variations.push_back({"as " + type, outcome_of(laboratory, candidate, dossier, false)});
}

void try_other_devices(const Investigation& investigation, const Shrunk& shrunk, Dossier& dossier) {
  for (const DeviceInfo& other : investigation.installed) {
    if (other.index == investigation.device.index) continue;
    Laboratory laboratory(other, investigation.timeouts, std::nullopt);
    dossier.other_devices.push_back(
        {device_title(other),
         outcome_of(laboratory, shrunk.remake(other.capabilities, dossier.specimen.options),
                    dossier)});
  }
}

}  // namespace

std::optional<Dossier> investigate(const Investigation& investigation) {
  const std::optional<ToolchainChoice>& toolchain = investigation.run.settings.toolchain;
  Laboratory laboratory(investigation.device, investigation.timeouts, toolchain);
  const std::optional<Shrunk> shrunk = shrink(laboratory, investigation);
  if (!shrunk) return std::nullopt;
  Dossier dossier{investigation.device,  investigation.finding, laboratory.best().specimen,
                  laboratory.sighting(), shrunk->diagnosis,     shrunk->remark};
  dossier.toolchain = toolchain;
  if (investigation.finding.standing == Standing::New)
    dossier.last_good_driver = investigation.recorded.baseline_driver;
  const bool is_costly = dossier.sighting.symptom == Manifestation::Hangs ||
                         dossier.sighting.symptom == Manifestation::Crashes;
  for (; dossier.tries < (is_costly ? 3U : 10U); ++dossier.tries)
    dossier.repeats +=
        laboratory.observe(laboratory.best()).symptom == dossier.sighting.symptom ? 1 : 0;
  const Trial last = laboratory.observe(laboratory.best(), true).trial;
  dossier.sighting.trial.log = last.log;
  dossier.sighting.trial.binary = last.binary;
  // Each variation would take a board's compiler hours.
  if (!toolchain || toolchain->board.empty()) try_variations(laboratory, *shrunk, dossier);
  try_other_devices(investigation, *shrunk, dossier);
  return dossier;
}

}  // namespace clgauge
