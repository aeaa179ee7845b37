#include "suites/drivers/groups.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "harness/plan/selection.hpp"

namespace clgauge::test {
namespace {

std::string_view kind_of(const Function& function) {
  if (function.family == Family::Half || function.family == Family::Native)
    return "half-and-native";
  return function.family == Family::Math ? "math" : "operators";
}

}  // namespace

std::vector<Group> all_groups() {
  std::vector<Group> groups;
  for (const std::string tier : {"smoke", "nightly", "exhaustive"}) {
    Selection whole;
    whole.suite = tier;
    std::map<std::pair<std::string_view, std::string_view>, std::set<std::string>> functions;
    bool has_kernels = false;
    for (const Case& what : make_plan(whole).cases) {
      if (what.is_whole_kernel()) {
        has_kernels = true;
      } else {
        functions[{what.type->name, kind_of(*what.function)}].insert(what.function->name);
      }
    }
    if (has_kernels)
      groups.push_back({tier, tier + "/kernels", {"--suite", tier, "--case", "kernel/*"}});
    for (const auto& [key, names] : functions) {
      groups.push_back({tier,
                        fmt::format("{}/{}/{}", tier, key.first, key.second),
                        {"--suite", tier, "--type", std::string(key.first), "--function",
                         fmt::format("{}", fmt::join(names, ","))}});
    }
  }
  return groups;
}

}  // namespace clgauge::test
