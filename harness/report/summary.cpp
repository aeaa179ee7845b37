#include "harness/report/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/report/faults.hpp"
#include "harness/text.hpp"

namespace clgauge {
namespace {

// Up to this many cases are also listed one by one, since someone asked for exactly them.
constexpr std::size_t kFewCases = 12;

std::string status_counts(const std::vector<CaseResult>& cases) {
  std::map<Status, std::size_t> counts;
  for (const CaseResult& result : cases) ++counts[result.status];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [status, count] : counts)
    parts.push_back(fmt::format("{} {}", with_separators(count), name_of(status)));
  return fmt::format("{}{}{}", counted(cases.size(), "case"), parts.empty() ? "" : ": ",
                     fmt::join(parts, ", "));
}

void print_each_case(std::ostream& out, const std::vector<CaseResult>& cases) {
  for (const CaseResult& result : cases) {
    if (!result.max_ulp || is_finding(result.status) || !result.worst) continue;
    out << printable(fmt::format("{:9}{}: largest error {:.4g} ulp at {}, {}",
                                 name_of(result.status), result.id, *result.max_ulp,
                                 fmt::join(result.worst->inputs, ", "),
                                 counted(result.checked, "input")))
        << '\n';
  }
}

void print_skips(std::ostream& out, const std::vector<CaseResult>& cases) {
  std::map<std::string, std::size_t> reasons;
  for (const CaseResult& result : cases) {
    if (result.status == Status::Skip) ++reasons[result.reason];
  }
  for (const auto& [reason, count] : reasons)
    out << fmt::format("skipped {}: {}\n", counted(count, "case"), printable(reason));
}

template <class Predicate>
bool any_case(const RunResults& run, Predicate holds) {
  return std::ranges::any_of(run.devices, [&](const DeviceResults& device) {
    return std::ranges::any_of(device.cases, holds, &CaseResult::status);
  });
}

}  // namespace

std::string device_title(const DeviceInfo& device) {
  return printable(fmt::format("{} ({}, driver {})", device.name, device.platform, device.driver));
}

std::string device_abilities(const DeviceInfo& device) {
  const Capabilities& can = device.capabilities;
  std::vector<std::string> words{device.type, "OpenCL " + version_text(can.api_version),
                                 "OpenCL C " + version_text(can.languages.back()),
                                 can.embedded ? "embedded profile" : "full profile"};
  for (const Format* type : kFloatingFormats) {
    if (can.of(*type).supported)
      words.push_back(
          fmt::format("{}{}", type->name, can.of(*type).subnormals ? "" : " (no subnormals)"));
  }
  if (can.correctly_rounded_divide_sqrt) words.emplace_back("correctly rounded divide and sqrt");
  return fmt::format("{}", fmt::join(words, ", "));
}

void print_device_summary(std::ostream& out, const RerunSettings& settings,
                          const DeviceResults& results) {
  const std::vector<Fault> faults = distinct_faults(results.cases);
  for (const Fault& fault : faults) {
    const CaseResult& shown = *fault.cases.front();
    out << fmt::format("\n{:9}{}\n", name_of(shown.status), printable(fault.title()));
    auto lines = evidence(shown);
    if (fault.cases.size() > 1) lines.emplace_back("seen in", fault.extent());
    lines.emplace_back("rerun", rerun_command(settings, results.device, shown));
    for (const auto& [label, text] : lines)
      out << fmt::format("  {:10}{}\n", label, printable(text));
  }
  out << '\n';
  if (results.cases.size() <= kFewCases) print_each_case(out, results.cases);
  print_skips(out, results.cases);
  for (const std::string& note : results.notes) out << "note: " << printable(note) << '\n';
  out << fmt::format("{}; {}\n\n", status_counts(results.cases),
                     counted(faults.size(), "distinct fault"));
}

void print_verdict(std::ostream& out, const RunResults& run) {
  for (const std::string& problem : run.problems) out << "problem: " << printable(problem) << '\n';
  if (!any_case(run, is_checked)) {
    out << "Nothing was checked.\n";
  } else if (!run.problems.empty()) {
    out << "The run is incomplete.\n";
  } else {
    out << (any_case(run, is_finding) ? "The run completed, and has findings about the driver.\n"
                                      : "No findings.\n");
  }
}

ExitStatus exit_status(const RunResults& run) {
  if (!run.problems.empty() || !any_case(run, is_checked)) return ExitStatus::CouldNotRun;
  return any_case(run, is_finding) ? ExitStatus::Findings : ExitStatus::Clean;
}

}  // namespace clgauge
