// Runs the cases that are judged call by call: in batches, and a bad batch in ever smaller parts,
// since one call can erase or break all the others.
#pragma once

#include "harness/inputs/inputs.hpp"
#include "harness/launch/session.hpp"

namespace clgauge {

struct CallSettings {
  InputSettings inputs;
  std::size_t cores;
  // Each call gets its own program, and the parent hears of it first: for a case that has crashed.
  bool one_by_one;
};

// Reports each case's result to the parent process.
void run_calls(Session& session, const Job& job, const CallSettings& settings);

}  // namespace clgauge
