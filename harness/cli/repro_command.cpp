#include <algorithm>
#include <iostream>

#include "harness/base/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/qualify/expectations.hpp"
#include "harness/record/results_folder.hpp"
#include "harness/report/summary.hpp"
#include "harness/repro/bundle.hpp"
#include "harness/repro/received_settings.hpp"
#include "harness/run/inventory.hpp"
#include "harness/toolchain/toolchain.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

struct Subject {
  const DeviceResults* device;
  const CaseResult* finding;
};

bool blames_driver(const CaseResult& result) {
  return is_finding(result.status) && result.status != Status::Invalid;
}

std::vector<Subject> subjects_of(const RunResults& run, const CommandLine& line) {
  std::vector<Subject> subjects;
  const CaseResult* blameless = nullptr;
  for (const DeviceResults& results : run.devices) {
    if (line.device && !matches(results.device, *line.device)) continue;
    const auto is_asked_for = [&](const CaseResult& result) {
      return line.paths.size() == 1 || lowercase(result.id) == lowercase(line.paths[1]);
    };
    for (const Fault& fault : distinct_faults(results.cases_where([&](const CaseResult& result) {
           return is_asked_for(result) && blames_driver(result);
         })))
      subjects.push_back({&results, fault.cases.front()});
    for (const CaseResult* result : results.cases_where(is_asked_for)) {
      if (result->status == Status::Invalid || (blameless == nullptr && line.paths.size() > 1))
        blameless = result;
    }
  }
  if (!subjects.empty()) return subjects;
  if (blameless != nullptr && blameless->status == Status::Invalid)
    throw UsageError(formatted(
        "{} is invalid, so the kernel is at fault and there is nothing to report to a vendor: {}",
        blameless->id, blameless->reason));
  if (blameless != nullptr)
    throw UsageError(
        formatted("{} is not a finding; its status is {}", blameless->id, blameless->label()));
  if (line.paths.size() > 1)
    throw UsageError(formatted("{} has no case {}{}", line.paths[0], line.paths[1],
                               line.device ? " on that device" : ""));
  return subjects;
}

const DeviceInfo& installed_twin(const Inventory& inventory, const DeviceInfo& recorded) {
  const auto likeness = [&](const DeviceInfo& device) {
    return std::tuple(device.name == recorded.name && device.platform == recorded.platform,
                      device.driver == recorded.driver, device.index == recorded.index);
  };
  const auto twin = std::ranges::max_element(inventory.devices, {}, likeness);
  if (twin == inventory.devices.end() || !std::get<0>(likeness(*twin)))
    throw std::runtime_error(
        formatted("the device {} is not installed here, and a fault is shrunk on its device",
                  device_title(recorded)));
  return *twin;
}

// The last driver of this platform in a baseline, if the case was no finding there.
std::string last_good_in(const Baseline& baseline, const DeviceInfo& device,
                         const std::string& id) {
  const std::optional<std::size_t> section = baseline.section_for(device);
  if (!section) return "";
  const DeviceBaseline& known = baseline.sections[*section];
  const auto entry = known.cases.find(lowercase(id));
  return entry != known.cases.end() && (entry->second.kind == "ok" || entry->second.kind == "fixed")
             ? known.driver
             : "";
}

std::optional<ToolchainChoice> toolchain_for(const RunResults& run, const CommandLine& line) {
  const std::optional<ToolchainChoice> given = line.toolchain_choice();
  std::optional<ToolchainChoice> choice = given ? given : run.settings.toolchain;
  if (!choice) return std::nullopt;
  if (choice->name.empty())
    throw UsageError(
        "these results came from prebuilt images, and a reproducer needs a compiler; give "
        "--toolchain");
  if (!given) require_shipped(*choice);
  choice->images.clear();
  return choice;
}

std::string folder_name(std::size_t number, const std::string& id) {
  std::string name = formatted("{:02}-{}", number, id);
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, '-');
  return name;
}

fs::path fresh_folder(const std::string& given) {
  fs::path folder = fs::absolute(given).lexically_normal();
  if (!folder.has_filename()) folder = folder.parent_path();
  if ((fs::exists(folder) && (!fs::is_directory(folder) || !fs::is_empty(folder))) ||
      fs::exists(folder.string() + ".tar.gz"))
    throw UsageError(
        formatted("{} or its .tar.gz is already there; choose another --out folder", given));
  return folder;
}

}  // namespace

ExitStatus repro_command(const CommandLine& line) {
  RunResults run = read_results(line.paths[0]);
  run.settings.toolchain = toolchain_for(run, line);
  const std::vector<Subject> subjects = subjects_of(run, line);
  for (const Subject& subject : subjects) {
    if (subject.finding->options != line.selection.options)
      require_harmless(subject.finding->options);
  }
  const fs::path out = fresh_folder(line.out.value());
  const Baseline baseline = line.baseline ? read_baseline(*line.baseline) : Baseline{};
  if (subjects.empty()) {
    std::cout << "There is no driver fault in these results, so there is nothing to report.\n";
    return ExitStatus::Clean;
  }
  Timeouts timeouts = line.timeouts;
  if (run.settings.toolchain && !run.settings.toolchain->board.empty())
    timeouts.build = kLongestCompilation;
  const Inventory inventory = take_inventory();
  const bool is_single = line.paths.size() > 1 && subjects.size() == 1;
  bool all_reproduced = true;
  std::size_t number = 0;
  for (const auto& [recorded, finding] : subjects) {
    const DeviceInfo& device = installed_twin(inventory, recorded->device);
    const std::string name = folder_name(++number, finding->id);
    std::cout << printable(formatted("{} on {}", finding->id, device_title(device))) << '\n'
              << std::flush;
    std::optional<BugReport> report =
        investigate({run, *recorded, *finding, device, inventory.devices, timeouts});
    if (report && line.baseline)
      report->last_good_driver = last_good_in(baseline, device, finding->id);
    const Confirmation confirmation =
        report ? write_bundle(is_single ? out : out / name, *report, line.timeouts)
               : Confirmation{false, "The fault did not reproduce, so no bundle was written."};
    std::cout << "  " << confirmation.text << '\n';
    if (report)
      std::cout << printable(formatted("  Wrote {0}/REPORT.md, and {0}.tar.gz",
                                       fs::proximate(is_single ? out : out / name).string()))
                << '\n';
    all_reproduced &= confirmation.reproduced;
  }
  return all_reproduced ? ExitStatus::Clean : ExitStatus::CouldNotRun;
}

}  // namespace clgauge
