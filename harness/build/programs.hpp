// Builds a job's programs, narrowing a failed build to the cases that cause it.
#pragma once

#include <vector>

#include "harness/launch/session.hpp"
#include "harness/plan/jobs.hpp"

namespace clgauge {

struct Probe {
  const Task* task;
  cl::Program program;
  bool solitary = false;  // launched in work-groups of one work-item
};

// Returns the tasks that built, in the job's order, and reports the results of the others.
std::vector<Probe> build_probes(Session& session, const Job& job);

// Nothing if the compiler does not tell.
std::optional<IlogbMacros> read_ilogb_macros(Session& session, const Task& task);

}  // namespace clgauge
