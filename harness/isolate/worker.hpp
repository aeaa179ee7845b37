// The child process: the only one that loads drivers.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace clgauge {

// Environment variables that turn off the drivers' own caches of built programs.
inline constexpr std::array<std::pair<const char*, const char*>, 4> kCacheSwitches{
    {{"MESA_SHADER_CACHE_DISABLE", "true"},
     {"CUDA_CACHE_DISABLE", "1"},
     {"NEO_CACHE_PERSISTENT", "0"},
     {"AMD_COMGR_CACHE", "0"}}};

// If this is a child's command line, answers the parent's requests and never returns.
void serve_parent_if_asked(const std::vector<std::string>& words);

}  // namespace clgauge
