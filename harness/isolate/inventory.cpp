#include "harness/isolate/inventory.hpp"

#include <fmt/core.h>

#include <future>

#include "harness/isolate/supervised_worker.hpp"
#include "harness/launch/icd.hpp"
#include "harness/text.hpp"

namespace clgauge {
namespace {

Reply ask_new_worker(const Json& request) { return SupervisedWorker().ask(request); }

// In a process of its own, so that a driver that crashes as it loads is named too.
std::string problem_with(const RegisteredDriver& driver) {
  const Reply reply = ask_new_worker({{"load", driver.library}});
  const std::string why = reply.mishap ? reply.mishap->what : reply.answer.get<std::string>();
  return why.empty() ? why : fmt::format("the driver in {} does not load: {}", driver.origin, why);
}

}  // namespace

bool matches(const DeviceInfo& device, const std::string& text) {
  if (!text.empty() && text.find_first_not_of("0123456789") == std::string::npos &&
      text.size() <= 2) {
    return std::stoul(text) == device.index;
  }
  const auto mentions = [&](const std::string& name) {
    return lowercase(name).find(lowercase(text)) != std::string::npos;
  };
  // PoCL calls itself by that name only in its version.
  return mentions(device.name) || mentions(device.vendor) || mentions(device.platform) ||
         (lowercase(text) == "pocl" && mentions(device.platform_version));
}

Inventory take_inventory() {
  std::vector<std::future<std::string>> checks;
  for (const RegisteredDriver& driver : registered_drivers()) {
    checks.push_back(std::async(std::launch::async, problem_with, driver));
  }
  Inventory inventory;
  const Reply reply = ask_new_worker({{"list", true}});
  if (reply.mishap) {
    inventory.problems.push_back("the drivers cannot list their devices: " + reply.mishap->what);
  } else {
    inventory = {reply.answer["devices"], reply.answer["empty_platforms"],
                 reply.answer["problems"]};
  }
  for (std::future<std::string>& check : checks) {
    if (std::string problem = check.get(); !problem.empty())
      inventory.problems.push_back(std::move(problem));
  }
  return inventory;
}

std::vector<DeviceInfo> Inventory::select(const std::optional<std::string>& text) const {
  std::vector<DeviceInfo> chosen;
  std::string names;
  for (const DeviceInfo& device : devices) {
    if (!text || matches(device, *text)) chosen.push_back(device);
    names += fmt::format("{}{}: {} ({})", names.empty() ? "" : "; ", device.index, device.name,
                         device.platform);
  }
  if (devices.empty())
    throw std::runtime_error(
        "no OpenCL device was found; install a driver, such as pocl-opencl-icd");
  if (chosen.empty())
    throw std::runtime_error(fmt::format("no device matches '{}'; there are {}", *text, names));
  return chosen;
}

}  // namespace clgauge
