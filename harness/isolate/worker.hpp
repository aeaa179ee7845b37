// The child process: the only one that loads drivers.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace clgauge {

// Environment variables that turn off the caches of drivers that get no private one.
inline constexpr std::array<std::pair<const char*, const char*>, 3> kCacheSwitches{
    {{"CUDA_CACHE_DISABLE", "1"}, {"NEO_CACHE_PERSISTENT", "0"}, {"AMD_COMGR_CACHE", "0"}}};

// If this is a child's command line, answers the parent's requests and never returns.
void serve_parent_if_asked(const std::vector<std::string>& words);

}  // namespace clgauge
