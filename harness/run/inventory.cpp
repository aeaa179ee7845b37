#include "harness/run/inventory.hpp"

#include "harness/base/text.hpp"
#include "harness/device/icd.hpp"
#include "harness/run/supervised_worker.hpp"

namespace clgauge {

bool matches(const DeviceInfo& device, const std::string& text) {
  if (!text.empty() && text.find_first_not_of("0123456789") == std::string::npos &&
      text.size() <= 2) {
    return std::stoul(text) == device.index;
  }
  const auto mentions = [&](const std::string& name) {
    return lowercase(name).contains(lowercase(text));
  };
  // PoCL calls itself by that name only in its version.
  return mentions(device.name) || mentions(device.vendor) || mentions(device.platform) ||
         (lowercase(text) == "pocl" && mentions(device.platform_version));
}

Inventory take_inventory() {
  SupervisedWorker worker;
  const auto listed = worker.ask(ListDevices{});
  Inventory inventory = listed.value_or(Inventory{});
  if (!listed)
    inventory.problems.push_back("the drivers cannot list their devices: " + listed.error().what);

  // In the process that has them all, since one driver's libraries can keep another from loading.
  // If that has died, each in a process of its own, to name the one that crashes as it loads.
  for (const RegisteredDriver& driver : registered_drivers()) {
    const auto state = worker.running() ? worker.ask(LoadDriver{driver.library, true})
                                        : SupervisedWorker().ask(LoadDriver{driver.library, false});
    if (const std::string& why = state ? state->why_unusable : state.error().what; !why.empty())
      inventory.problems.push_back(
          formatted("the driver in {} does not load: {}", driver.origin, why));
    // Loaders differ in the variables that they read.
    if (state && !state->is_offered)
      inventory.problems.push_back(formatted(
          "the driver {} in {} loads, but this system's OpenCL loader does not offer it; name it "
          "in an .icd file, and that file's folder in OCL_ICD_VENDORS",
          driver.library, driver.origin));
  }
  return inventory;
}

std::vector<DeviceInfo> select_devices(const Inventory& inventory,
                                       const std::optional<std::string>& text) {
  std::vector<DeviceInfo> chosen;
  std::string names;
  for (const DeviceInfo& device : inventory.devices) {
    if (!text || matches(device, *text)) chosen.push_back(device);
    names += formatted("{}{}: {} ({})", names.empty() ? "" : "; ", device.index, device.name,
                       device.platform);
  }
  if (inventory.devices.empty())
    throw std::runtime_error(
        "no OpenCL device was found; install a driver, such as pocl-opencl-icd");
  if (chosen.empty())
    throw std::runtime_error(formatted("no device matches '{}'; there are {}", *text, names));
  return chosen;
}

}  // namespace clgauge
