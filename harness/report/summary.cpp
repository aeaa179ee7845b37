#include "harness/report/summary.hpp"

#include <algorithm>
#include <map>

#include "harness/base/text.hpp"
#include "harness/record/results_folder.hpp"
#include "harness/report/evidence.hpp"
#include "harness/report/faults.hpp"

namespace clgauge {
namespace {

// Up to this many cases are also listed one by one, since someone asked for exactly them.
constexpr std::size_t kFewCases = 12;

std::string status_counts(const std::vector<CaseResult>& cases) {
  std::map<std::pair<Status, std::string_view>, std::size_t> counts;
  for (const CaseResult& result : cases) ++counts[{result.status, result.label()}];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [status, count] : counts)
    parts.push_back(formatted("{} {}", with_separators(count), status.second));
  return formatted("{}{}{}", counted(cases.size(), "case"), parts.empty() ? "" : ": ",
                   join(parts, ", "));
}

void print_searches(std::ostream& out, const std::vector<CaseResult>& cases) {
  for (const CaseResult& result : cases) {
    if (result.searched == 0 || !result.max_ulp || !result.worst || is_finding(result.status))
      continue;
    out << printable(formatted("{:9}{}: largest error at least {:.4g} ulp at {} ({})",
                               result.label(), result.id, *result.max_ulp,
                               join(result.worst->inputs, ", "), search_text(result)))
        << '\n';
  }
}

void print_each_case(std::ostream& out, const std::vector<CaseResult>& cases) {
  for (const CaseResult& result : cases) {
    if (result.searched > 0) continue;
    if (!result.output_fingerprint.empty() && is_checked(result.status) &&
        !is_finding(result.status)) {
      out << printable(formatted("{:9}{}: {}{}{}", result.label(), result.id,
                                 counted(result.checked, "output"),
                                 result.reason.empty() ? "" : "; ", result.reason))
          << '\n';
      continue;
    }
    if (!result.max_ulp || !is_checked(result.status) || is_finding(result.status) || !result.worst)
      continue;
    out << printable(formatted("{:9}{}: largest error {:.4g} ulp{}{}, {}", result.label(),
                               result.id, *result.max_ulp,
                               result.worst->inputs.empty() ? "" : " at ",
                               join(result.worst->inputs, ", "), counted(result.checked, "input")))
        << '\n';
  }
}

template <class Predicate>
std::size_t count_cases(const RunResults& run, Predicate holds) {
  std::size_t count = 0;
  for (const DeviceResults& device : run.devices)
    count += std::ranges::count_if(device.cases, holds);
  return count;
}

bool was_checked(const CaseResult& result) { return is_checked(result.status); }
bool is_counted_finding(const CaseResult& result) {
  return is_finding(result.status) && result.is_regression();
}
bool is_excused_finding(const CaseResult& result) {
  return is_finding(result.status) && !result.is_regression();
}

// It fails a run, but breaks no rule.
bool timed_out(const CaseResult& result) { return result.status == Status::Timeout; }

auto standing_is(Standing standing) {
  return [standing](const CaseResult& result) { return result.standing == standing; };
}

void print_fixed(std::ostream& out, const std::vector<const CaseResult*>& cases) {
  std::map<std::string, std::vector<const CaseResult*>> by_function;
  for (const CaseResult* result : cases)
    by_function[part_of(result->id, kFunctionPart)].push_back(result);
  for (const auto& [function, fixed] : by_function) {
    out << printable(formatted("{:9}{}", "fixed",
                               fixed.size() == 1 ? fixed.front()->id
                                                 : function + " (" + Fault{fixed}.extent() + ")"))
        << '\n';
  }
}

void print_disputes(std::ostream& out, const std::vector<CaseResult>& cases) {
  for (const DisputedReading& reading : disputed_readings(cases)) {
    out << formatted("\ndisputed {}\n  {:10}{}\n  {:10}{}\n  {:10}{}\n", printable(reading.title()),
                     "case", printable(reading.seen_in.cases.front()->id), "such as",
                     printable(example_text(*reading.shown)), "seen in",
                     printable(reading.seen_in.extent()));
  }
}

// Of a run without a baseline.
std::string findings_text(const RunResults& run) {
  const std::size_t timeouts = count_cases(run, timed_out);
  const std::size_t regressions = count_cases(run, &CaseResult::is_regression) - timeouts;
  const std::size_t invalid =
      count_cases(run, [](const CaseResult& result) { return result.status == Status::Invalid; });
  std::vector<std::string> sentences;
  if (invalid > 0) {
    sentences.push_back(formatted("The kernel is at fault in {}, and {}.", counted(invalid, "case"),
                                  regressions == invalid
                                      ? "no driver is to blame"
                                      : formatted("a driver in {}", regressions - invalid)));
  } else if (regressions > 0) {
    sentences.push_back(formatted("Driver faults found, in {}.", counted(regressions, "case")));
  }
  if (timeouts > 0)
    sentences.push_back(formatted("{} timed out, which breaks no rule of the specification.",
                                  counted(timeouts, "case")));
  return sentences.empty() ? "No findings." : join(sentences, " ");
}

std::string changes_text(const RunResults& run) {
  const std::size_t regressions = count_cases(run, &CaseResult::is_regression);
  const std::size_t fixed = count_cases(run, standing_is(Standing::Fixed));
  return formatted("{}{}.",
                   regressions == 0 ? "Nothing new since the baseline"
                                    : counted(regressions, "case") + " worse than the baseline",
                   fixed == 0 ? "" : "; " + counted(fixed, "case") + " fixed");
}

}  // namespace

std::string device_title(const DeviceInfo& device) {
  return printable(formatted("{} ({}, driver {})", device.name, device.platform, device.driver));
}

std::string device_abilities(const DeviceInfo& device) {
  const Capabilities& can = device.capabilities;
  std::vector<std::string> words{std::string(name_of(device.type)),
                                 "OpenCL " + version_text(can.api_version),
                                 "OpenCL C " + version_text(can.languages.back()),
                                 can.embedded ? "embedded profile" : "full profile"};
  for (const Format* type : kFloatingFormats) {
    if (can.of(*type).supported)
      words.push_back(
          formatted("{}{}", type->name, can.of(*type).subnormals ? "" : " (no subnormals)"));
  }
  if (can.correctly_rounded_divide_sqrt) words.emplace_back("correctly rounded divide and sqrt");
  return join(words, ", ");
}

std::string counts_text(const DeviceResults& results) {
  const auto faults = [&](auto which) {
    const auto is_fault = [&](const CaseResult& result) {
      return which(result) && !timed_out(result);
    };
    return distinct_faults(results.cases_where(is_fault)).size();
  };
  const std::size_t known = faults(is_excused_finding);
  return formatted("{}; {}{}", status_counts(results.cases),
                   counted(faults(is_counted_finding), known > 0 ? "new fault" : "distinct fault"),
                   known > 0 ? formatted(", {} known", known) : "");
}

void print_fault(std::ostream& out, const std::string& prefix, const Fault& fault,
                 const RerunSettings& settings, const DeviceInfo& device) {
  const CaseResult& shown = *fault.cases.front();
  out << formatted("\n{:8} {}\n", prefix + std::string(name_of(shown.status)),
                   printable(fault.title()));
  auto lines = evidence(shown);
  if (fault.cases.size() > 1) lines.emplace_back("seen in", fault.extent());
  lines.emplace_back("rerun", rerun_command(settings, device, shown));
  for (const auto& [label, text] : lines) out << formatted("  {:10}{}\n", label, printable(text));
}

void print_briefly(std::ostream& out, std::string_view label, const std::vector<Fault>& faults) {
  for (const Fault& fault : faults) {
    out << formatted("{:9}{} ({})\n", label, printable(fault.title()),
                     counted(fault.cases.size(), "case"));
  }
}

void print_reasons(std::ostream& out, std::string_view label,
                   const std::vector<const CaseResult*>& cases) {
  std::map<std::string, std::size_t> reasons;
  for (const CaseResult* result : cases) ++reasons[result->reason];
  for (const auto& [reason, count] : reasons)
    out << formatted("{} {}: {}\n", label, counted(count, "case"), printable(reason));
}

// What changed comes last, where the eye lands.
void print_device_summary(std::ostream& out, const RerunSettings& settings,
                          const DeviceResults& results) {
  print_briefly(out, "known", distinct_faults(results.cases_where(standing_is(Standing::Known))));
  print_briefly(out, "flake", distinct_faults(results.cases_where(standing_is(Standing::Flake))));
  print_disputes(out, results.cases);
  for (const Fault& fault : distinct_faults(results.cases_where(is_counted_finding))) {
    print_fault(out, standing_prefix(*fault.cases.front()), fault, settings, results.device);
  }
  out << '\n';
  print_fixed(out, results.cases_where(standing_is(Standing::Fixed)));
  if (results.cases.size() <= kFewCases) print_each_case(out, results.cases);
  print_searches(out, results.cases);
  print_reasons(out, "skipped", results.cases_where([](const CaseResult& result) {
    return result.status == Status::Skip && !result.is_regression();
  }));
  print_reasons(out, "inconclusive", results.cases_where([](const CaseResult& result) {
    return result.status == Status::Inconclusive && !result.is_regression();
  }));
  print_reasons(out, "no longer checked:", results.cases_where(standing_is(Standing::Unchecked)));
  for (const CaseResult& result : results.cases) {
    if (!is_finding(result.status) && !result.diagnosis.empty())
      out << printable(
                 formatted("under {}, {}", part_of(result.id, kFlagsPart), result.diagnosis.text()))
          << '\n';
  }
  for (const std::string& note : results.notes) out << "note: " << printable(note) << '\n';
  out << counts_text(results) << "\n\n";
}

std::string verdict_text(const RunResults& run) {
  if (count_cases(run, was_checked) == 0) return "Nothing was checked.";
  if (!run.problems.empty()) return "The run is incomplete.";
  const bool has_baseline =
      count_cases(run, [](const CaseResult& result) { return result.standing.has_value(); }) > 0;
  std::string text = has_baseline ? changes_text(run) : findings_text(run);
  if (const std::size_t disputed = count_cases(run, &CaseResult::is_disputed); disputed > 0)
    text += formatted(" Only a disputed reading of the specification would fail {}.",
                      counted(disputed, "case"));
  return text;
}

void print_verdict(std::ostream& out, const RunResults& run, const std::filesystem::path& folder) {
  for (const std::string& problem : run.problems) out << "problem: " << printable(problem) << '\n';
  out << verdict_text(run) << "\nReport: " << printable((folder / kPageFile).string()) << '\n';
  const auto is_news_for_vendor = [](const CaseResult& result) {
    return is_counted_finding(result) && result.status != Status::Invalid;
  };
  if (count_cases(run, is_news_for_vendor) > 0)
    out << printable(formatted("For the vendor: clgauge repro {} --out {}",
                               shell_word(folder.string()), shell_word((folder / "bugs").string())))
        << '\n';
}

ExitStatus exit_status(const RunResults& run) {
  if (!run.problems.empty() || count_cases(run, was_checked) == 0) return ExitStatus::CouldNotRun;
  return count_cases(run, &CaseResult::is_regression) > 0 ? ExitStatus::Findings
                                                          : ExitStatus::Clean;
}

}  // namespace clgauge
