#include "harness/plan/search_plan.hpp"

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/base/lists.hpp"
#include "harness/base/text.hpp"
#include "harness/plan/case_names.hpp"
#include "harness/record/results_folder.hpp"

namespace clgauge {
namespace {

constexpr double kLongestSearch = 1e6;

// Whatever its device, width and flag set were: one routine often serves them all.
void add_lead(InputSettings& settings, const CaseResult& earlier) {
  if (!earlier.worst || !earlier.id.starts_with("builtin/")) return;
  const Case what = parse_case_id(earlier.id);
  const auto leads = settings.leads.find(lead_key(*what.function, *what.type));
  if (leads != settings.leads.end())
    add_if_new(leads->second, parse_operands(what.overload(), earlier.worst->input_bits));
}

}  // namespace

void plan_search(Plan& plan, const Selection& selection) {
  if (!selection.search) {
    if (selection.search_from) throw UsageError("--search-from needs --search SECONDS");
    return;
  }
  InputSettings& settings = plan.inputs;
  settings.search_seconds = parse_real(*selection.search);
  if (!(settings.search_seconds > 0 && settings.search_seconds <= kLongestSearch)) {
    throw UsageError(formatted("--search must be above 0 and at most {:.0f} seconds, not '{}'",
                               kLongestSearch, *selection.search));
  }
  if (std::ranges::none_of(plan.cases, &Case::is_swept)) {
    throw UsageError(
        "--search would go unused: it takes `builtin` cases of the floating operators and math "
        "functions");
  }
  if (!selection.search_from) return;
  for (const Case& what : plan.cases) {
    if (what.is_swept()) settings.leads[lead_key(*what.function, *what.type)];
  }
  for (const DeviceResults& device : read_results(*selection.search_from).devices) {
    for (const CaseResult& result : device.cases) add_lead(settings, result);
  }
  std::erase_if(settings.leads, [](const auto& entry) { return entry.second.empty(); });
  if (settings.leads.empty())
    throw UsageError(*selection.search_from +
                     " holds no worst input of the selected functions and types");
}

}  // namespace clgauge
