// Runs the cases that are judged call by call: in batches, and a bad batch in ever smaller parts,
// since one call can erase or break all the others.
#pragma once

#include "harness/launch/session.hpp"

namespace clgauge {

void run_calls(Session& session, const RunJob& request);

}  // namespace clgauge
