#include "harness/isolate/inventory.hpp"

#include <format>

#include "harness/isolate/supervised_worker.hpp"
#include "harness/launch/icd.hpp"
#include "harness/text.hpp"

namespace clgauge {
namespace {

// Empty if it loads.
std::string why_not_loaded(SupervisedWorker& worker, const RegisteredDriver& driver) {
  const Reply reply = worker.ask({{"load", driver.library}});
  return reply.mishap ? reply.mishap->what : reply.answer.get<std::string>();
}

std::string why_not_loaded_alone(const RegisteredDriver& driver) {
  SupervisedWorker worker;
  return why_not_loaded(worker, driver);
}

}  // namespace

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
  Inventory inventory;
  SupervisedWorker worker;
  const Reply reply = worker.ask({{"list", true}});
  if (reply.mishap) {
    inventory.problems.push_back("the drivers cannot list their devices: " + reply.mishap->what);
  } else {
    inventory = {reply.answer["devices"], reply.answer["empty_platforms"], reply.answer["problems"],
                 reply.answer["memory"]};
  }
  // In the process that has them all, since one driver's libraries can keep another from loading.
  // If that has died, each in a process of its own, to name the one that crashes as it loads.
  for (const RegisteredDriver& driver : registered_drivers()) {
    const std::string why =
        worker.running() ? why_not_loaded(worker, driver) : why_not_loaded_alone(driver);
    if (!why.empty())
      inventory.problems.push_back(
          std::format("the driver in {} does not load: {}", driver.origin, why));
    // Loaders differ in the variables that they read.
    if (why.empty() && worker.running() &&
        worker.ask({{"offered", driver.library}}).answer == false)
      inventory.problems.push_back(std::format(
          "the driver {} in {} loads, but this system's OpenCL loader does not offer it; name it "
          "in an .icd file, and that file's folder in OCL_ICD_VENDORS",
          driver.library, driver.origin));
  }
  return inventory;
}

std::vector<DeviceInfo> Inventory::select(const std::optional<std::string>& text) const {
  std::vector<DeviceInfo> chosen;
  std::string names;
  for (const DeviceInfo& device : devices) {
    if (!text || matches(device, *text)) chosen.push_back(device);
    names += std::format("{}{}: {} ({})", names.empty() ? "" : "; ", device.index, device.name,
                         device.platform);
  }
  if (devices.empty())
    throw std::runtime_error(
        "no OpenCL device was found; install a driver, such as pocl-opencl-icd");
  if (chosen.empty())
    throw std::runtime_error(std::format("no device matches '{}'; there are {}", *text, names));
  return chosen;
}

}  // namespace clgauge
