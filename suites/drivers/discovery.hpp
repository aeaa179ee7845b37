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
  std::filesystem::path results;
  std::vector<std::string> tiers;
  std::string baselines;  // a file or a folder; empty for none
};

// CMake code that adds the tests, each with the variables in the list `clgauge_environment`.
std::string ctest_script(const Discovery& discovery);

}  // namespace clgauge::test
