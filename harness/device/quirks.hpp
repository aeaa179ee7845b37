// All that clgauge does differently for a named driver. None of it changes what a result is held
// to.
#pragma once

#include <filesystem>

#include "harness/device/info.hpp"

namespace clgauge {

enum class Quirk : std::uint8_t { SameCodeForLoneItems, SlowOnLargeKernels, CompilesAtEveryLaunch };

bool has_quirk(const DeviceInfo& device, Quirk quirk);
// As results record them.
std::vector<std::string> quirk_names(const DeviceInfo& device);

// Environment variables that turn off the caches of drivers that get no private one.
inline constexpr std::array<std::pair<const char*, const char*>, 3> kCacheSwitches{
    {{"CUDA_CACHE_DISABLE", "1"}, {"NEO_CACHE_PERSISTENT", "0"}, {"AMD_COMGR_CACHE", "0"}}};

// A nightly driver changes while its version stays, so no build may come from an earlier run.
void keep_driver_caches_private(const std::filesystem::path& scratch);

// The starts of the environment variables that configure a driver.
inline constexpr std::array kDriverVariables{"POCL_",
                                             "RUSTICL_",
                                             "MESA_",
                                             "GALLIUM_",
                                             "LP_",
                                             "CL_CONFIG_",
                                             "CL_CONTEXT_",
                                             "OCLGRIND_",
                                             "IGC_",
                                             "AMD_OCL_",
                                             "CUDA_VISIBLE_DEVICES="};

}  // namespace clgauge
