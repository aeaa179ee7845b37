#include "harness/device/quirks.hpp"

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "harness/system/host.hpp"

namespace clgauge {
namespace {

constexpr auto kQuirkNames = std::to_array<std::string_view>(
    {"same-code-for-lone-items", "slow-on-large-kernels", "compiles-at-every-launch"});

struct KnownQuirk {
  std::string_view platform;
  Quirk quirk;
  long newest_major = LONG_MAX;  // of the driver's versions

  [[nodiscard]] bool applies_to(const DeviceInfo& device) const {
    return device.platform == platform &&
           std::strtol(device.driver.c_str(), nullptr, 10) <= newest_major;
  }
};

constexpr auto kKnownQuirks = std::to_array<KnownQuirk>({
    // Other CPU drivers vectorise a scalar kernel across work-items, and may then call other
    // routines than for a lone one. This saves a check, so it ends at the versions that were tried.
    {"Portable Computing Language", Quirk::SameCodeForLoneItems, 7},
    {"rusticl", Quirk::SameCodeForLoneItems, 22},
    // 24 calls of sincos in one kernel take it half a minute.
    {"rusticl", Quirk::SlowOnLargeKernels},
    {"rusticl", Quirk::CompilesAtEveryLaunch},
});

}  // namespace

bool has_quirk(const DeviceInfo& device, Quirk quirk) {
  return std::ranges::any_of(kKnownQuirks, [&](const KnownQuirk& known) {
    return known.quirk == quirk && known.applies_to(device);
  });
}

std::vector<std::string> quirk_names(const DeviceInfo& device) {
  std::vector<std::string> names;
  for (const KnownQuirk& known : kKnownQuirks) {
    if (known.applies_to(device))
      names.emplace_back(kQuirkNames.at(static_cast<std::size_t>(known.quirk)));
  }
  return names;
}

void keep_driver_caches_private(const std::filesystem::path& scratch) {
  for (const auto& [name, value] : kCacheSwitches) set_variable(name, value);
  set_variable("POCL_CACHE_DIR", scratch);
  // Without its cache, rusticl generates a kernel's code again at every launch.
  set_variable("MESA_SHADER_CACHE_DIR", scratch);
  set_variable("MESA_SHADER_CACHE_DISABLE", "false");
}

}  // namespace clgauge
