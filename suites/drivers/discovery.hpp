// Tells ctest, each time it runs, which tests this machine's drivers give.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace clgauge::test {

inline constexpr int kSkipStatus = 77;
inline constexpr const char* kDriversLoad = "every registered driver loads";

struct Discovery {
  std::string program;
  std::string baselines;
  std::filesystem::path results;
  std::vector<std::string> tiers;
};

// CMake code that adds the tests.
std::string ctest_script(const Discovery& discovery);

}  // namespace clgauge::test
