#include <fmt/chrono.h>
#include <sys/utsname.h>

#include <algorithm>
#include <iostream>
#include <map>

#include "harness/cli/commands.hpp"
#include "harness/isolate/child_process.hpp"
#include "harness/isolate/inventory.hpp"
#include "harness/isolate/scheduler.hpp"
#include "harness/record/results_folder.hpp"
#include "harness/report/progress.hpp"
#include "harness/report/summary.hpp"
#include "harness/text.hpp"

namespace clgauge {
namespace {

// Without the host's name, since results get attached to public bug reports.
std::string system_name() {
  utsname system{};
  uname(&system);
  return fmt::format("{} {} {}", system.sysname, system.release, system.machine);
}

DeviceResults run_on(const DeviceInfo& device, const Plan& plan, const Limits& limits,
                     std::vector<std::string>& problems) {
  std::map<std::string, CaseResult> finished;
  std::vector<Task> tasks;
  for (const Case& what : plan.cases) {
    Task task = task_for(what, plan, device.capabilities);
    if (const auto reason = reason_to_skip(task, device.capabilities)) {
      finished[what.id()] = {
          .id = what.id(), .status = Status::Skip, .options = task.options, .reason = *reason};
    } else {
      tasks.push_back(std::move(task));
    }
  }

  DeviceResults results{device, {}, {}};
  Progress progress(tasks.size());
  run_tasks(
      device, tasks, plan.inputs, limits,
      {.result =
           [&](const CaseResult& result) {
             if (is_finding(result.status)) progress.add_finding();
             finished[result.id] = result;
           },
       .progress = [&](double cases) { progress.advance(cases); },
       .note =
           [&](const std::string& note) {
             if (std::ranges::count(results.notes, note) == 0) results.notes.push_back(note);
           },
       .problem =
           [&](const std::string& problem) { problems.push_back(device.name + ": " + problem); }});
  for (const Case& what : plan.cases) {
    if (auto entry = finished.extract(what.id()))
      results.cases.push_back(std::move(entry.mapped()));
  }
  return results;
}

}  // namespace

ExitStatus run_command(const CommandLine& line) {
  const Plan plan = make_plan(line.selection);
  const Inventory inventory = take_inventory();
  for (const std::string& problem : inventory.problems)
    std::cerr << "clgauge: " << printable(problem) << '\n';
  const std::vector<DeviceInfo> devices = inventory.select(line.device);
  const ResultsFolder folder(line.out ? std::filesystem::path(*line.out)
                                      : ResultsFolder::fresh_path());
  catch_interrupts();

  RunResults run{CLGAUGE_VERSION,
                 fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))),
                 system_name(),
                 {line.selection.suite, plan.inputs.samples, plan.inputs.seed,
                  line.selection.range.value_or("")},
                 {},
                 {}};
  // Someone who named a device has got it; someone who asked for all has lost one.
  if (!line.device) run.problems = inventory.problems;
  for (const DeviceInfo& device : devices) {
    if (interrupted()) break;
    std::cout << fmt::format("Device {}: {}\n", device.index, device_title(device)) << std::flush;
    run.devices.push_back(run_on(
        device, plan, {std::chrono::duration<double>(line.timeout), line.cores}, run.problems));
    print_device_summary(std::cout, run.settings, run.devices.back());
  }
  if (interrupted()) run.problems.emplace_back("the run was interrupted");
  folder.write(run);
  print_verdict(std::cout, run);
  std::cout << "Results: " << printable((folder.path() / "results.json").string()) << '\n';
  return exit_status(run);
}

}  // namespace clgauge
