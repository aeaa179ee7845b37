#include "harness/plan/jobs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/plan/flag_sets.hpp"

namespace clgauge {
namespace {

// A program costs as much as three to eight kernels, but each kernel costs more in a large one.
constexpr std::size_t kKernelsPerProgram = 24;
// A job's kernels are all in memory at once, at up to 2 MiB each.
constexpr std::size_t kKernelsPerJob = 144;
// These share nothing, and small jobs end together.
constexpr std::size_t kWholeKernelsPerJob = 8;

}  // namespace

Task task_for(const Case& what, const Plan& plan, const Capabilities& device) {
  return {what,
          what.flags == kCustomFlags ? plan.custom_options : build_options(what.flags, device),
          plan.user_kernel};
}

std::optional<std::string> reason_to_skip(const Task& task, const Capabilities& device) {
  if (task.what.is_whole_kernel()) return std::nullopt;
  const Format& type = *task.what.type;
  if (!device.of(type).supported) {
    return fmt::format("the device has no {} ({})", type.name,
                       &type == &kHalf ? "cl_khr_fp16" : "cl_khr_fp64");
  }
  const Function& function = *task.what.function;
  const Version needed = std::max(function.since, task.what.width == 3 ? 11 : 10);
  if (BuildOptions::parse(task.options).language_on(device) < needed) {
    return "needs OpenCL C " + version_text(needed);
  }
  return std::nullopt;
}

std::vector<Job> group_into_jobs(const std::vector<Task>& tasks, std::size_t workers) {
  const std::size_t fair_share = std::min((tasks.size() + workers - 1) / workers, kKernelsPerJob);
  std::vector<Job> jobs;
  for (std::span<const Task> rest = tasks; !rest.empty();) {
    const std::span<const Task> sweep = leading_sweep(rest, &Task::what);
    const bool whole = sweep.front().what.is_whole_kernel();
    if (jobs.empty() || jobs.back().size() >= fair_share ||
        whole != jobs.back().back().what.is_whole_kernel() ||
        (whole && jobs.back().size() >= kWholeKernelsPerJob) ||
        std::ranges::count(jobs.back(), sweep.front().options, &Task::options) >=
            std::ptrdiff_t{kKernelsPerProgram}) {
      jobs.emplace_back();
    }
    jobs.back().insert(jobs.back().end(), sweep.begin(), sweep.end());
    rest = rest.subspan(sweep.size());
  }
  return jobs;
}

}  // namespace clgauge
