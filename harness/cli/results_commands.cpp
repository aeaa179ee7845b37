// The commands that work on the results of earlier runs.

#include <iostream>
#include <set>

#include "harness/base/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/qualify/expectations.hpp"
#include "harness/qualify/shards.hpp"
#include "harness/record/results_folder.hpp"
#include "harness/report/comparison_text.hpp"
#include "harness/report/report_files.hpp"
#include "harness/report/side_by_side.hpp"
#include "harness/report/summary.hpp"
#include "harness/run/inventory.hpp"
#include "harness/system/files.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

void write_and_print_reports(const fs::path& folder, const RunResults& run) {
  write_reports(folder, run);
  for (const DeviceResults& results : run.devices) {
    std::cout << formatted("Device {}: {}\n", results.device.index, device_title(results.device));
    print_device_summary(std::cout, run.settings, results);
  }
  print_side_by_side(std::cout, run);
  print_verdict(std::cout, run, folder);
}

RunResults read_with_devices(const std::string& path, const std::optional<std::string>& text) {
  RunResults run = read_results(path);
  std::erase_if(run.devices, [&](const DeviceResults& results) {
    return text && !matches(results.device, *text);
  });
  if (run.devices.empty())
    throw UsageError(formatted("{} has no device that matches '{}'", path, text.value_or("")));
  return run;
}

// The only device of each run; otherwise the one with the same name, or else the same platform.
const DeviceResults* counterpart(const RunResults& before, const RunResults& after,
                                 const DeviceResults& wanted) {
  if (before.devices.size() == 1 && after.devices.size() == 1) return &before.devices.front();
  const DeviceResults* best = nullptr;
  const auto likeness = [&](const DeviceResults& other) {
    return std::pair(other.device.name == wanted.device.name,
                     other.device.index == wanted.device.index);
  };
  for (const DeviceResults& other : before.devices) {
    if (other.device.platform == wanted.device.platform &&
        (best == nullptr || likeness(other) > likeness(*best)))
      best = &other;
  }
  return best;
}

}  // namespace

ExitStatus report_command(const CommandLine& line) {
  const fs::path given = line.paths.front();
  const RunResults run = read_results(given);
  write_and_print_reports(fs::is_directory(given) ? given : given.parent_path(), run);
  return exit_status(run);
}

ExitStatus merge_command(const CommandLine& line) {
  std::vector<std::pair<std::string, RunResults>> shards;
  shards.reserve(line.paths.size());
  for (const std::string& path : line.paths) shards.emplace_back(path, read_results(path));
  const RunResults run = merge_shards(std::move(shards));
  ResultsFolder folder(line.out.value());
  folder.require_no_results("choose another --out folder");
  folder.finish(run);
  write_and_print_reports(folder.path(), run);
  return exit_status(run);
}

ExitStatus baseline_command(const CommandLine& line) {
  const RunResults run = read_with_devices(line.paths.front(), line.device);
  if (exit_status(run) == ExitStatus::CouldNotRun) {
    throw UsageError(formatted("{} cannot be a baseline: {}", line.paths.front(),
                               run.problems.empty() ? "it checked nothing" : run.problems.front()));
  }
  const fs::path file = line.out.value();
  Baseline baseline = fs::exists(file) ? read_baseline(file) : Baseline{};
  update_baseline(baseline, run);
  write_file(fs::weakly_canonical(file), baseline_text(baseline));
  std::cout << "Wrote " << printable(file.string())
            << "; check each finding in it before you accept it.\n";
  return ExitStatus::Clean;
}

ExitStatus compare_command(const CommandLine& line) {
  const RunResults before =
      read_with_devices(line.paths[0], line.old_device ? line.old_device : line.device);
  const RunResults after = read_with_devices(line.paths[1], line.device);
  const InputsMatch inputs =
      match_inputs(inputs_text(before.settings), inputs_text(after.settings));
  std::set<const DeviceResults*> compared;
  bool regressed = false;
  for (const DeviceResults& now : after.devices) {
    const DeviceResults* const old = counterpart(before, after, now);
    std::cout << formatted("Old: {}\nNew: {}\n",
                           old == nullptr ? "no such device" : device_title(old->device),
                           device_title(now.device));
    if (old == nullptr) continue;
    const Comparison changes = compare(*old, now, inputs);
    print_comparison(std::cout, changes, after.settings, now.device, line.all);
    if (changes.in_both > 0) compared.insert(old);
    regressed |=
        !changes.appeared.empty() || !changes.worsened.empty() || !changes.unchecked.empty();
  }
  if (compared.empty())
    throw std::runtime_error(
        "the runs have no device and case in common; --old-device and --device pair two devices");
  for (const DeviceResults& old : before.devices) {
    if (compared.contains(&old)) continue;
    std::cout << "no longer checked: the device " << device_title(old.device) << '\n';
    regressed = true;
  }
  if (!inputs.same)
    std::cout
        << "The runs had different inputs, so a rare new failure in a known case may not show.\n";
  for (const std::string& problem : after.problems)
    std::cout << "problem of the new run: " << printable(problem) << '\n';
  if (!after.problems.empty()) return ExitStatus::CouldNotRun;
  return regressed ? ExitStatus::Findings : ExitStatus::Clean;
}

}  // namespace clgauge
