// The options of a search for worst cases.
#pragma once

#include "harness/plan/selection.hpp"

namespace clgauge {

// Sets the plan's time for each search, and its leads. Throws UsageError.
void plan_search(Plan& plan, const Selection& selection);

}  // namespace clgauge
