// The groups of cases that ctest lists as one test per device.
#pragma once

#include <string>
#include <vector>

namespace clgauge::test {

struct Group {
  std::string tier;                    // the suite
  std::string name;                    // such as "smoke/float/math"
  std::vector<std::string> selection;  // options of `clgauge run`
};

// Together, the groups of a tier are exactly its suite.
std::vector<Group> all_groups();

}  // namespace clgauge::test
