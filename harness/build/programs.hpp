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

std::vector<const Task*> tasks_of_probes(std::span<const Probe> probes);

// Returns the tasks that built, in the job's order, and reports the results of the others.
std::vector<Probe> build_probes(Session& session, const Job& job);

// These take tasks of one flag set. When they return false, they have reported every result.
// False if the device must refuse the options.
bool options_admit_programs(Session& session, Tasks tasks);
// False if `first`, their first build, failed because no program builds with the options.
bool options_are_blameless(Session& session, Tasks tasks, const Build& first);

Build build_watched(Session& session, Tasks tasks, const std::string& source);
CaseResult build_failure(const Task& task, const Build& failed);

// Nothing if the compiler does not tell.
std::optional<IlogbMacros> read_ilogb_macros(Session& session, const Task& task);

}  // namespace clgauge
