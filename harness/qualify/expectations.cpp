#include "harness/qualify/expectations.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "harness/plan/selection.hpp"
#include "harness/qualify/braces.hpp"
#include "harness/text.hpp"

namespace clgauge {
namespace {

bool is_finding(const Expectation& expected) {
  return expected.kind != "ok" && expected.kind != "fixed";
}

// Four digits are enough to read, and the last one must not make the same error look worse.
double rounded_up(double ulp) {
  const double nearest = parse_real(std::format("{:.4g}", ulp));
  return nearest >= ulp ? nearest
                        : parse_real(std::format(
                              "{:.4g}", ulp + 0.5 * std::pow(10, std::floor(std::log10(ulp)) - 3)));
}

// Whether the section has limits for a case that the run did not select.
bool leaves_out_limits(const DeviceBaseline& section, const DeviceResults& results) {
  std::set<std::string> selected;
  for (const CaseResult& result : results.cases) selected.insert(lowercase(result.id));
  return std::ranges::any_of(section.cases, [&](const auto& entry) {
    const auto& [id, expected] = entry;
    return (expected.failed_of_checked || expected.ulp) && !selected.contains(id);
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
      if (is_annotated)
        section.comments +=
            std::format("{}# no longer checked: {}  {}\n", old.comments, result.id, old.note);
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
    : section_(std::move(section)), same_inputs_(section_.inputs == inputs_text(settings)) {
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
  const auto set = [&](Standing standing, const Expectation* source) {
    result.standing = standing;
    result.note = source == nullptr || standing == Standing::AsExpected ? "" : source->note;
  };
  if (!is_checked(result.status)) {
    const bool was_checked = own != nullptr || pattern_for(result.id, "ok") != nullptr;
    return set(was_checked && !asks_to_skip(result.id) ? Standing::Unchecked : Standing::AsExpected,
               own);
  }
  const Expectation* const flake = pattern_for(result.id, "flake");
  const bool was_finding = own != nullptr && is_finding(*own);
  if (!is_finding(result.status))
    return set(was_finding && flake == nullptr ? Standing::Fixed : Standing::AsExpected, own);
  if (flake != nullptr) return set(Standing::Flake, flake);
  const Expectation* const known =
      was_finding ? own : pattern_for(result.id, name_of(result.status));
  if (known == nullptr) return set(Standing::New, own);
  set(is_worse(result, *known, same_inputs_) ? Standing::Worse : Standing::Known, known);
}

bool is_worse(const CaseResult& result, const Expectation& expected, bool same_inputs) {
  if (expected.kind != name_of(result.status)) return true;
  const auto& counts = expected.failed_of_checked;
  // Another count of inputs means that another version of clgauge chose them.
  const bool comparable = same_inputs && (!counts || (*counts)[1] == result.checked);
  // A case that fails on a sign of zero may drift within its bound without getting worse.
  return comparable &&
         ((counts && result.failed > (*counts)[0]) ||
          (expected.ulp && result.max_ulp > std::max(*expected.ulp, result.bound_ulp.value_or(0))));
}

Expectation expectation_of(const CaseResult& result) {
  if (!is_finding(result.status)) return {"ok"};
  Expectation expected{std::string(name_of(result.status))};
  if (result.status == Status::Fail && result.worst) {
    expected.failed_of_checked = {result.failed, result.checked};
    expected.ulp = rounded_up(result.max_ulp.value_or(0));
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
