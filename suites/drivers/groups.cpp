#include "suites/drivers/groups.hpp"

#include <format>
#include <map>
#include <set>

#include "harness/plan/selection.hpp"
#include "reference/formatting.hpp"

namespace clgauge::test {

std::vector<Group> all_groups() {
  std::vector<Group> groups;
  for (const std::string tier : {"smoke", "nightly", "exhaustive"}) {
    Selection whole;
    whole.suite = tier;
    std::map<std::pair<std::string_view, std::string_view>, std::set<std::string_view>> types;
    bool has_kernels = false;
    for (const Case& what : make_plan(whole).cases) {
      if (what.is_whole_kernel()) {
        has_kernels = true;
      } else {
        types[{what.type->is_integer() ? "integers" : what.type->name,
               family_of(*what.function, *what.type)}]
            .insert(what.type->name);
      }
    }
    if (has_kernels)
      groups.push_back({tier, tier + "/kernels", {"--suite", tier, "--case", "kernel/*"}});
    for (const auto& [key, names] : types) {
      groups.push_back(
          {tier,
           std::format("{}/{}/{}", tier, key.first, key.second),
           {"--suite", tier, "--family", std::string(key.second), "--type", join(names, ",")}});
    }
  }
  return groups;
}

}  // namespace clgauge::test
