// The results of one case that only a disputed reading of the specification forbids.
#pragma once

#include <functional>

#include "harness/judge/tally.hpp"
#include "harness/record/results.hpp"

namespace clgauge {

// Adds them to a result that is otherwise complete, which is then no plain pass.
void add_disputes(CaseResult& result, const Tally& tally,
                  const std::function<Example(const Witness&)>& describe);

}  // namespace clgauge
