#include "harness/qualify/expectations.hpp"

#include <algorithm>
#include <set>

#include "harness/base/text.hpp"
#include "harness/inputs/sampler.hpp"
#include "harness/plan/case_names.hpp"
#include "harness/plan/selection.hpp"
#include "harness/qualify/braces.hpp"
#include "harness/qualify/symptom_limits.hpp"
#include "harness/system/host.hpp"

namespace clgauge {
namespace {

bool is_finding(const Expectation& expected) {
  return expected.kind != "ok" && expected.kind != "fixed";
}

// Four digits are enough to read, and the last one must not make the same error look worse.
double rounded_up(double ulp) {
  const double nearest = parse_real(formatted("{:.4g}", ulp));
  return nearest >= ulp ? nearest
                        : parse_real(formatted(
                              "{:.4g}", ulp + 0.5 * std::pow(10, std::floor(std::log10(ulp)) - 3)));
}

// The calls of a built-in are drawn one by one, so that chance has known limits. Other cases are
// drawn as a whole, by the seed alone.
bool is_sampled(const CaseResult& result) { return result.id.starts_with("builtin/"); }

// How many inputs may share one draw of an argument.
double inputs_per_draw(const CaseResult& result) {
  const Function* const function = find_function(part_of(result.id, kFunctionPart));
  return function != nullptr && function->signature.has_scalar_operand() ? kLaneGroup : 1;
}

std::vector<PlacedSymptom> unexpected_symptoms(const CaseResult& result,
                                               const Expectation& expected, bool same_inputs,
                                               std::optional<double> growth) {
  // A search finds other inputs each time.
  if (expected.symptoms.empty() || result.searched > 0) return {};
  if (same_inputs) return beyond_limits(result.symptoms, expected.symptoms);
  if (!growth || !is_sampled(result)) return {};
  return surely_elsewhere(result.symptoms, expected.symptoms, *growth * inputs_per_draw(result));
}

// Whether the section has limits for a case that the run did not select.
bool leaves_out_limits(const DeviceBaseline& section, const DeviceResults& results) {
  std::set<std::string> selected;
  for (const CaseResult& result : results.cases) selected.insert(lowercase(result.id));
  return std::ranges::any_of(section.cases, [&](const auto& entry) {
    const auto& [id, expected] = entry;
    return expected.has_limits() && !selected.contains(id);
  });
}

void update_section(DeviceBaseline& section, const DeviceResults& results,
                    const RerunSettings& settings) {
  const Expectations before(section, settings);
  if (!section.names(results.device)) section.devices.push_back(printable(results.device.name));
  section.driver = printable(results.device.driver);
  const bool is_narrower = leaves_out_limits(section, results);
  if (!is_narrower) {
    section.suite = printable(settings.suite);
    section.inputs = inputs_text(settings);
  }
  // Limits hold only for the section's inputs.
  const bool sets_limits = !is_narrower || before.has_same_inputs();
  for (const CaseResult& result : results.cases) {
    if (before.asks_to_skip(result.id)) continue;
    // A baseline is read in lower case, and a user's kernel may have capitals in its name.
    const std::string id = lowercase(result.id);
    const Expectation old = section.cases[id];
    const bool is_annotated = !old.note.empty() || !old.comments.empty();
    if (!is_checked(result.status)) {
      if (is_annotated && !result.is_redundant())
        section.comments +=
            formatted("{}# no longer checked: {}  {}\n", old.comments, result.id, old.note);
      section.cases.erase(id);
      continue;
    }
    const bool has_own_line = before.pattern_for(result.id, name_of(result.status)) != nullptr ||
                              before.pattern_for(result.id, "flake") != nullptr;
    Expectation next = has_own_line && !is_annotated ? Expectation{"ok"} : expectation_of(result);
    if (!is_finding(next) && is_annotated && old.kind != "ok") next.kind = "fixed";
    if (!sets_limits) next = next.kind == old.kind ? old : Expectation{next.kind};
    next.note = old.note;
    next.comments = old.comments;
    section.cases[id] = next;
  }
}

}  // namespace

Expectations::Expectations(DeviceBaseline section, const RerunSettings& settings)
    : section_(std::move(section)), inputs_(match_inputs(section_.inputs, inputs_text(settings))) {
  for (const auto& [pattern, expectation] : section_.patterns) {
    for (const std::string& each : expand_braces(pattern)) {
      if (is_glob(each)) {
        globs_.emplace_back(each, expectation);
      } else {
        whole_ids_.emplace(each, expectation);
      }
    }
  }
}

const Expectation* Expectations::pattern_for(const std::string& id, std::string_view kind) const {
  const std::string lower = lowercase(id);
  for (auto [entry, end] = whole_ids_.equal_range(lower); entry != end; ++entry) {
    if (entry->second.kind == kind) return &entry->second;
  }
  for (const auto& [glob, expectation] : globs_) {
    if (expectation.kind == kind && matches_glob(glob, lower)) return &expectation;
  }
  return nullptr;
}

std::optional<std::string> Expectations::asks_to_skip(const std::string& id) const {
  const Expectation* const skip = pattern_for(id, "skip");
  return skip == nullptr ? std::nullopt : std::optional(skip->note);
}

void Expectations::mark(CaseResult& result) const {
  const auto listed = section_.cases.find(lowercase(result.id));
  const Expectation* own = listed == section_.cases.end() ? nullptr : &listed->second;
  result.excesses.clear();
  const auto set = [&](Standing standing, const Expectation* source) {
    result.standing = standing;
    result.note = source == nullptr || standing == Standing::AsExpected ? "" : source->note;
  };
  if (!is_checked(result.status)) {
    const bool was_checked = own != nullptr || pattern_for(result.id, "ok") != nullptr;
    const bool is_lost = was_checked && !result.is_redundant() && !asks_to_skip(result.id);
    return set(is_lost ? Standing::Unchecked : Standing::AsExpected, own);
  }
  const Expectation* const flake = pattern_for(result.id, "flake");
  const bool was_finding = own != nullptr && is_finding(*own);
  if (!is_finding(result.status)) {
    // An older baseline lists a disputed case as a finding, though the driver has not changed.
    const bool is_fixed = was_finding && flake == nullptr && !result.is_disputed();
    return set(is_fixed ? Standing::Fixed : Standing::AsExpected, own);
  }
  if (flake != nullptr) return set(Standing::Flake, flake);
  const Expectation* const known =
      was_finding ? own : pattern_for(result.id, name_of(result.status));
  if (known == nullptr) return set(Standing::New, own);
  result.excesses = excesses_of(result, *known, inputs_);
  set(result.excesses.empty() ? Standing::Known : Standing::Worse, known);
}

std::vector<std::string> excesses_of(const CaseResult& result, const Expectation& expected,
                                     const InputsMatch& inputs) {
  if (expected.kind != name_of(result.status)) return {"its status, which was " + expected.kind};
  const auto& counts = expected.failed_of_checked;
  // Another count of inputs means that another version of clgauge chose them.
  const bool same_inputs = (inputs.same || (inputs.same_but_for_samples && !is_sampled(result))) &&
                           (!counts || (*counts)[1] == result.checked);
  std::vector<std::string> excesses =
      symptom_texts(summarise(unexpected_symptoms(result, expected, same_inputs, inputs.growth)));
  if (!same_inputs || !excesses.empty()) return excesses;
  if (counts && result.failed > (*counts)[0])
    excesses.push_back("its count of wrong results, which was " + with_separators((*counts)[0]));
  // A case that fails on a sign of zero may drift within its bound without getting worse.
  if (expected.ulp && result.max_ulp > std::max(*expected.ulp, result.bound_ulp.value_or(0)))
    excesses.push_back(formatted("its largest error, which was {:.4g} ulp", *expected.ulp));
  return excesses;
}

Expectation expectation_of(const CaseResult& result) {
  if (!is_finding(result.status)) return {"ok"};
  Expectation expected{std::string(name_of(result.status))};
  if (result.status == Status::Fail && result.worst) {
    expected.failed_of_checked = {result.failed, result.checked};
    expected.ulp = rounded_up(result.max_ulp.value_or(0));
  }
  expected.symptoms = summarise(result.symptoms);
  // Older results say what kinds of failure there were, but not where.
  if (result.symptoms.empty()) {
    for (const FailureKind& kind : result.kinds) {
      if (is_kind_name(kind.kind)) expected.symptoms.push_back({kind.kind, {}, kind.count});
    }
  }
  return expected;
}

void update_baseline(Baseline& baseline, const RunResults& run) {
  std::set<std::size_t> updated;
  for (const DeviceResults& results : run.devices) {
    std::size_t section = baseline.section_for(results.device).value_or(baseline.sections.size());
    // A platform's only section may have gone to another of its devices.
    if (updated.contains(section) && !baseline.sections[section].names(results.device))
      section = baseline.sections.size();
    if (section == baseline.sections.size())
      baseline.sections.emplace_back().platform = printable(results.device.platform);
    updated.insert(section);
    update_section(baseline.sections[section], results, run.settings);
  }
}

BaselineSource::BaselineSource(const std::filesystem::path& path)
    : is_folder_(std::filesystem::is_directory(path)) {
  std::set<std::filesystem::path> files;
  if (!is_folder_) files.insert(path);
  for (const auto& entry : is_folder_ ? std::filesystem::directory_iterator(path)
                                      : std::filesystem::directory_iterator()) {
    if (lowercase(entry.path().extension().string()) == ".txt") files.insert(entry.path());
  }
  std::ranges::transform(files, std::back_inserter(baselines_), read_baseline);
}

std::optional<DeviceBaseline> BaselineSource::find(const DeviceInfo& device,
                                                   const std::string& suite) const {
  std::optional<DeviceBaseline> found;
  for (const Baseline& baseline : baselines_) {
    const std::optional<std::size_t> index = baseline.section_for(device);
    if (!index) continue;
    const DeviceBaseline& section = baseline.sections[*index];
    if (!is_folder_ || (section.names(device) && section.driver == printable(device.driver) &&
                        lowercase(section.suite) == lowercase(suite))) {
      // One that names the device outranks one that has a glob for it.
      if (!found || std::ranges::contains(section.devices, device.name)) found = section;
    }
  }
  return found;
}

}  // namespace clgauge
