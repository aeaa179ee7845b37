#include "harness/plan/jobs.hpp"

#include <algorithm>

#include "harness/plan/flag_sets.hpp"
#include "reference/formatting.hpp"

namespace clgauge {
namespace {

// A program costs as much as three to eight kernels, but each kernel costs more in a large one.
constexpr std::size_t kKernelsPerProgram = 24;
// A job's kernels are all in memory at once, at up to 2 MiB each.
constexpr std::size_t kKernelsPerJob = 144;
// These share nothing, and small jobs end together.
constexpr std::size_t kWholeKernelsPerJob = 8;
// These share kernels, so a job needs more of them to be worth its programs.
constexpr std::size_t kCallCasesPerJob = 576;
// One of these can keep a compiler busy for ten seconds.
constexpr std::size_t kLiteralCasesPerJob = 16;

bool has_room(const Job& job, const Task& next) {
  switch (next.what.method()) {
    case Method::WholeKernel: return job.size() < kWholeKernelsPerJob;
    case Method::Calls: return job.size() < kCallCasesPerJob;
    case Method::Literals: return job.size() < kLiteralCasesPerJob;
    case Method::Sweep: break;
  }
  return job.size() < kKernelsPerJob &&
         std::ranges::count(job, next.options, &Task::options) < std::ptrdiff_t{kKernelsPerProgram};
}

// The other literal cases spell each double so that -cl-single-precision-constant changes nothing.
bool has_unsuffixed_literal(const Case& what) {
  return what.kind == CaseKind::Literal && what.type == &kDouble &&
         what.function->tries_unsuffixed_literal;
}

}  // namespace

Task task_for(const Case& what, const Plan& plan, const Capabilities& device) {
  return {what,
          what.flags == kCustomFlags
              ? plan.custom_options
              : build_options(what.flags, plan.language ? *plan.language : device.languages.back()),
          plan.user_kernel};
}

std::optional<std::string> reason_to_skip(const Task& task, const Capabilities& device) {
  if (task.what.is_whole_kernel()) return std::nullopt;
  const Overload overload = task.what.overload();
  for (const Format* type : {&kHalf, &kDouble}) {
    if (overload.computes_in(*type) && !device.may_have(*type)) {
      return formatted("the device has no {} ({})", type->name,
                       type == &kHalf ? "cl_khr_fp16" : "cl_khr_fp64");
    }
  }
  const Version needed = overload.since();
  if (BuildOptions::parse(task.options).language_on(device) < needed) {
    return "needs OpenCL C " + version_text(needed);
  }
  return std::nullopt;
}

std::optional<std::string> why_redundant(const Task& task, const Plan& plan,
                                         const Capabilities& device) {
  const BuildOptions options = BuildOptions::parse(task.options);
  const Admission duty = admission(device, options);
  if (duty.duty == Admission::Duty::MustRefuse && !task.what.is_whole_kernel() &&
      task.what.id() != plan.refusal_case)
    return formatted("{}; {} checks that it refuses the option", duty.reason, plan.refusal_case);
  if (device.from_spirv && options.single_constants &&
      (task.what.is_whole_kernel() || has_unsuffixed_literal(task.what)))
    return "-cl-single-precision-constant does not apply to SPIR-V (OpenCL API 5.8.6.2)";
  return std::nullopt;
}

std::vector<Job> group_into_jobs(std::vector<Task> tasks, std::size_t workers) {
  const auto kind_of_job = [](const Task& task) {
    return std::pair(std::string_view(task.image), task.what.method());
  };
  std::ranges::stable_sort(tasks, {}, kind_of_job);
  const std::size_t fair_share = (tasks.size() + workers - 1) / workers;
  std::vector<Job> jobs;
  for (std::span<const Task> rest = tasks; !rest.empty();) {
    std::span<const Task> sweep = leading_sweep(rest, &Task::what);
    sweep = sweep.first(std::ranges::count(sweep, sweep.front().image, &Task::image));
    if (jobs.empty() || jobs.back().size() >= fair_share ||
        kind_of_job(sweep.front()) != kind_of_job(jobs.back().front()) ||
        !has_room(jobs.back(), sweep.front())) {
      jobs.emplace_back();
    }
    jobs.back().insert(jobs.back().end(), sweep.begin(), sweep.end());
    rest = rest.subspan(sweep.size());
  }
  return jobs;
}

}  // namespace clgauge
