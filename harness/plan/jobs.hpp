// Divides a plan into the jobs that one device's worker processes take.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/plan/selection.hpp"

namespace clgauge {

// A case with the options that its flag set means on one device.
struct Task {
  Case what;
  std::string options;
  std::shared_ptr<const KernelProbe> user_kernel{};
  std::string image{};  // the file that holds its kernel, if that was built ahead
};

// Tasks that share programs. Those of one function and type are adjacent, and share a sweep.
using Job = std::vector<Task>;

Task task_for(const Case& what, const Plan& plan, const Capabilities& device);
// What the device lacks for this task, if anything.
std::optional<std::string> reason_to_skip(const Task& task, const Capabilities& device);
// Why the task could add nothing to what another case of the plan says, if it could not.
std::optional<std::string> why_redundant(const Task& task, const Plan& plan,
                                         const Capabilities& device);

// At least `workers` jobs if there are that many sweeps.
std::vector<Job> group_into_jobs(std::vector<Task> tasks, std::size_t workers);

// The first item, and those after it that have its kind, function and type. A whole kernel is
// alone.
template <class Item, class CaseOf>
std::span<const Item> leading_sweep(std::span<const Item> items, CaseOf case_of) {
  const Case& first = std::invoke(case_of, items.front());
  const auto differs = [&](const Case& other) {
    return other.function != first.function || other.type != first.type ||
           other.kind != first.kind || (other.is_whole_kernel() && &other != &first);
  };
  return {items.begin(), std::ranges::find_if(items, differs, case_of)};
}

}  // namespace clgauge
