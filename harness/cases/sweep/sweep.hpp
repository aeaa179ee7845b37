// Runs all the cases of one function and type over their inputs: fill, launch, judge, merge.
#pragma once

#include "harness/launch/session.hpp"

namespace clgauge {

void run_sweeps(Session& session, const RunJob& request);

}  // namespace clgauge
