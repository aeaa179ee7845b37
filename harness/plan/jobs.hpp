// Divides a plan into the jobs that one device's worker processes take.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/model/task.hpp"
#include "harness/plan/selection.hpp"

namespace clgauge {

Task task_for(const Case& what, const Plan& plan, const Capabilities& device);
// What the device lacks for this task, if anything.
std::optional<std::string> reason_to_skip(const Task& task, const Capabilities& device);
// Why the task could add nothing to what another case of the plan says, if it could not.
std::optional<std::string> why_redundant(const Task& task, const Plan& plan,
                                         const Capabilities& device);

// At least `workers` jobs if there are that many sweeps.
std::vector<Job> group_into_jobs(std::vector<Task> tasks, std::size_t workers);

}  // namespace clgauge
