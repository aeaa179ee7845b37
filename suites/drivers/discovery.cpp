#include "suites/drivers/discovery.hpp"

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <format>

#include "harness/base/text.hpp"
#include "harness/qualify/expectations.hpp"
#include "harness/run/inventory.hpp"
#include "suites/drivers/groups.hpp"

namespace clgauge::test {
namespace {

// A bracket argument, in which CMake expands nothing.
std::string cmake_word(const std::string& text) {
  std::string fence = "=";
  while (text.contains(fence)) fence += '=';
  return std::format("[{0}[{1}]{0}]", fence, text);
}

// The driver's usual name; failing that, the first word of its platform's.
std::string vendor_label(const DeviceInfo& device) {
  const std::string platform = lowercase(device.platform + " " + device.platform_version);
  for (const char* known : {"pocl", "rusticl", "clover", "oclgrind", "nvidia", "intel", "amd"}) {
    if (platform.contains(known)) return known;
  }
  const std::string word(platform.begin(), std::ranges::find_if_not(platform, boost::is_alnum()));
  return word.empty() ? "other" : word;
}

std::string add_test(const std::string& name, std::vector<std::string> command,
                     const std::vector<std::string>& labels, const std::string& properties = "") {
  std::ranges::transform(command, command.begin(), cmake_word);
  return std::format(
      "add_test({0} {1})\nset_tests_properties({0} PROPERTIES LABELS \"clgauge;{2}\" "
      "ENVIRONMENT \"${{clgauge_environment}}\" {3})\n",
      cmake_word(name), join(command, " "), join(labels, ";"), properties);
}

// A glob may match a processor on which nobody has tried the baseline.
bool is_named_exactly(const DeviceInfo& device, const BaselineSource& baselines) {
  const std::optional<DeviceBaseline> baseline = baselines.find(device, "smoke");
  return baseline && std::ranges::contains(baseline->devices, device.name);
}

}  // namespace

std::string ctest_script(const Discovery& discovery) {
  std::optional<BaselineSource> baselines;
  if (!discovery.baselines.empty()) baselines.emplace(discovery.baselines);
  const std::vector<Group> groups = all_groups();
  std::string script = add_test("drivers/load", {discovery.program, kDriversLoad}, discovery.tiers);
  std::map<std::string, int> devices_of_vendor;
  for (const DeviceInfo& device : take_inventory().devices) {
    const std::string vendor = vendor_label(device);
    const int nth = ++devices_of_vendor[vendor];
    const std::string prefix = nth == 1 ? vendor : std::format("{}-{}", vendor, nth);
    for (const Group& group : groups) {
      if (!std::ranges::contains(discovery.tiers, group.tier)) continue;
      const std::string name = prefix + "/" + group.name;
      std::vector<std::string> command{discovery.program, group.name,
                                       "--device",        std::to_string(device.index),
                                       "--results",       discovery.results / name};
      if (baselines) command.insert(command.end(), {"--baseline", discovery.baselines});
      std::vector<std::string> labels{vendor, group.tier};
      if (group.tier == "smoke" && baselines && is_named_exactly(device, *baselines))
        labels.emplace_back("gate");
      // A sweep uses every core and has its own timeout for each call.
      script += add_test(name, command, labels,
                         std::format("RESOURCE_LOCK {} SKIP_RETURN_CODE {} TIMEOUT 10000000",
                                     prefix, kSkipStatus));
    }
  }
  return script;
}

}  // namespace clgauge::test
