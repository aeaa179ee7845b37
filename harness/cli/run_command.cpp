#include <chrono>
#include <iostream>

#include "harness/base/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/device/quirks.hpp"
#include "harness/qualify/shards.hpp"
#include "harness/report/report_files.hpp"
#include "harness/report/summary.hpp"
#include "harness/run/device_run.hpp"
#include "harness/run/inventory.hpp"
#include "harness/system/child_process.hpp"
#include "harness/system/host.hpp"

namespace clgauge {
namespace {

RunResults new_run(const CommandLine& line, const Plan& plan) {
  std::string selected = plan.custom_options;
  if (const auto offline = line.toolchain_choice())
    selected += '\n' + offline->name + '\n' + offline->board;
  for (const Case& what : plan.cases) selected += '\n' + what.id();
  return {.version = CLGAUGE_VERSION,
          .started = formatted("{:%FT%TZ}", std::chrono::floor<std::chrono::seconds>(
                                                std::chrono::system_clock::now())),
          .system = system_name(),
          .settings = {line.selection.suite, plan.inputs.samples, plan.inputs.seed,
                       line.selection.range.value_or(""), "", plan.inputs.search_seconds},
          .selection = fingerprint(selected)};
}

void continue_from(RunResults earlier, RunResults& run, const std::string& folder) {
  std::optional<std::string> difference = mismatch(earlier, run);
  if (!difference && earlier.shard != run.shard) difference = "another shard";
  if (difference) throw UsageError(formatted("cannot resume {}: it has {}", folder, *difference));
  run.started = earlier.started;
  for (std::size_t i = 0; i < run.devices.size(); ++i) {
    run.devices[i].cases = std::move(earlier.devices[i].cases);
    run.devices[i].traces = std::move(earlier.devices[i].traces);
    run.devices[i].notes = std::move(earlier.devices[i].notes);
  }
}

// It would pass for a folder of baselines without this driver's, and only a night later.
void refuse_results_as_baseline(const std::filesystem::path& path, const BaselineSource& baselines,
                                const RunResults& run) {
  const auto has_baseline = [&](const DeviceResults& results) {
    return baselines.find(results.device, run.settings.suite).has_value();
  };
  if (std::filesystem::exists(path / kResultsFile) &&
      std::ranges::none_of(run.devices, has_baseline))
    throw UsageError(formatted(
        "{0} holds results, not baselines; make one with `clgauge baseline {0} --out known.txt`",
        shell_word(path.string())));
}

}  // namespace

RunResults perform_run(const CommandLine& line) {
  return perform_run(line, make_plan(line.selection), std::nullopt);
}

RunResults perform_run(const CommandLine& line, Plan plan, const std::optional<CheckSteps>& check) {
  RunResults run = new_run(line, plan);
  run.settings.toolchain = line.toolchain_choice();
  if (line.shard && plan.generate_seconds > 0)
    throw UsageError("--generate cannot be sharded; give each machine its own --seed");
  if (line.shard) run.shard = keep_shard(plan, *line.shard);
  if (line.resume && !line.out)
    throw UsageError("--resume needs --out, the folder of the run to continue");
  const std::optional<BaselineSource> baselines =
      line.baseline ? std::optional(BaselineSource(*line.baseline)) : std::nullopt;

  std::optional<Offline> offline;
  if (run.settings.toolchain) offline.emplace(*run.settings.toolchain, plan, line.cases_per_image);

  const Inventory inventory = take_inventory();
  for (const std::string& problem : inventory.problems)
    std::cerr << "clgauge: " << printable(problem) << '\n';
  for (const DeviceInfo& device : select_devices(inventory, line.device))
    run.devices.push_back({.device = device, .quirks = quirk_names(device)});
  if (baselines) refuse_results_as_baseline(*line.baseline, *baselines, run);
  // Someone who named a device has got it; someone who asked for all has lost one.
  if (!line.device) run.problems = inventory.problems;
  if (check) {
    check->before_running(plan, run.devices);
    run.settings.check = check->words;
    run.user_kernel = *plan.user_kernel;
  }

  ResultsFolder folder(line.out ? std::filesystem::path(*line.out) : ResultsFolder::fresh_path());
  if (!line.resume || !folder.holds_results())
    folder.require_no_results("choose another --out folder, or continue them with --resume");
  if (folder.holds_results()) continue_from(read_results(folder.path()), run, folder.path());
  catch_interrupts();
  folder.start_journal(run);

  bool finished = true;
  for (std::size_t i = 0; i < run.devices.size(); ++i) {
    DeviceResults& results = run.devices[i];
    std::cout << formatted("Device {}: {}\n", results.device.index, device_title(results.device))
              << std::flush;
    const Limits limits{line.timeouts, line.cores, run.settings.toolchain, line.host_only,
                        inventory.memory.at(results.device.index)};
    finished &= run_device({plan, limits, baselines, offline, folder}, run, i);
    print_device_summary(std::cout, run.settings, results);
  }
  if (!finished) run.mark_unfinished();
  folder.finish(run);
  write_reports(folder.path(), run);
  if (check) check->before_verdict(run);
  print_verdict(std::cout, run, folder.path());
  return run;
}

ExitStatus run_command(const CommandLine& line) { return exit_status(perform_run(line)); }

}  // namespace clgauge
