// The commands that only list things.

#include <iostream>

#include "harness/base/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/plan/jobs.hpp"
#include "harness/record/json.hpp"
#include "harness/report/summary.hpp"
#include "harness/run/inventory.hpp"

namespace clgauge {

ExitStatus devices_command(const CommandLine& line) {
  const Inventory inventory = take_inventory();
  if (line.json) {
    std::cout << json_text({{"devices", inventory.devices},
                            {"empty_platforms", inventory.empty_platforms},
                            {"problems", inventory.problems}},
                           1)
              << '\n';
  } else {
    for (const DeviceInfo& device : inventory.devices) {
      std::cout << formatted("{}: {}\n   {}\n", device.index, device_title(device),
                             device_abilities(device));
    }
    for (const std::string& name : inventory.empty_platforms)
      std::cout << "The platform " << printable(name) << " has no device.\n";
  }
  for (const std::string& problem : inventory.problems)
    std::cerr << "clgauge: " << printable(problem) << '\n';
  return !select_devices(inventory, {}).empty() && inventory.problems.empty()
             ? ExitStatus::Clean
             : ExitStatus::CouldNotRun;
}

ExitStatus list_command(const CommandLine& line) {
  const Plan plan = make_plan(line.selection);
  const std::vector<DeviceInfo> devices =
      line.device ? select_devices(take_inventory(), line.device) : std::vector<DeviceInfo>{};
  for (const Case& what : plan.cases) {
    const auto can_run = [&](const DeviceInfo& device) {
      return !reason_to_skip(task_for(what, plan, device.capabilities), device.capabilities);
    };
    if (devices.empty() || std::ranges::any_of(devices, can_run)) std::cout << what.id() << '\n';
  }
  return ExitStatus::Clean;
}

}  // namespace clgauge
