#include "harness/build/programs.hpp"

#include <algorithm>
#include <format>
#include <map>

#include "harness/build/source.hpp"
#include "harness/embedded.hpp"

namespace clgauge {
namespace {

using Duty = Admission::Duty;

constexpr std::string_view kTrivialProgram = "kernels/cl/ilogb_macros.cl";

Admission duty_for(const Session& session, Tasks tasks) {
  return admission(session.info.capabilities, BuildOptions::parse(tasks.front()->options));
}

Build build_trivial(Session& session, Tasks tasks) {
  return build_watched(session, tasks, std::string(embedded_file(kTrivialProgram)));
}

// The same result for each.
void report(Session& session, Tasks tasks, CaseResult result) {
  for (const Task* task : tasks) {
    result.id = task->what.id();
    result.options = task->options;
    session.parent.result(result);
  }
}

CaseResult result_with(Status status, const std::string& reason, const std::string& log) {
  return {.id = "", .status = status, .options = "", .reason = reason, .log = log};
}

// Builds tasks of one flag set.
class Builder {
 public:
  Builder(Session& session, std::vector<Probe>& probes) : session_(session), probes_(probes) {}

  void build(Tasks tasks) {
    if (!options_admit_programs(session_, tasks)) return;
    const Build whole = build_together(tasks);
    if (!options_are_blameless(session_, tasks, whole)) return;
    whole.succeeded() ? accept(tasks, whole) : narrow(tasks, whole);
  }

 private:
  Build build_together(Tasks tasks) {
    std::string source;
    for (const Task* task : tasks) source += probe_source(task->what);
    return build_watched(session_, tasks, source);
  }

  void narrow(Tasks tasks, const Build& failed) {
    if (tasks.size() == 1) return session_.parent.result(build_failure(*tasks.front(), failed));
    bool explained = false;
    for (const Tasks half : {tasks.first(tasks.size() / 2), tasks.subspan(tasks.size() / 2)}) {
      const Build build = build_together(half);
      explained |= !build.succeeded();
      build.succeeded() ? accept(half, build) : narrow(half, build);
    }
    if (!explained) {
      session_.parent.note(
          std::format("{} kernels from {} on built in two halves, but not together: {}",
                      tasks.size(), tasks.front()->what.id(), error_name(failed.status)));
    }
  }

  void accept(Tasks tasks, const Build& build) {
    for (const Task* task : tasks) probes_.push_back({task, build.program});
  }

  Session& session_;
  std::vector<Probe>& probes_;
};

}  // namespace

bool options_admit_programs(Session& session, Tasks tasks) {
  const Admission duty = duty_for(session, tasks);
  if (duty.duty != Duty::MustRefuse) return true;
  CaseResult result =
      result_with(Status::Skip, duty.reason + ", and rightly refuses the option", "");
  if (build_trivial(session, tasks).succeeded()) {
    result = result_with(Status::Fail, duty.reason + ", yet the build succeeded", "");
    result.checked = result.failed = 1;
    result.rule = std::format(
        "a build with {} must fail on a device without the capability (OpenCL API 5.8.6.2)",
        kCorrectlyRoundedOption);
  }
  report(session, tasks, result);
  return false;
}

bool options_are_blameless(Session& session, Tasks tasks, const Build& first) {
  const Admission duty = duty_for(session, tasks);
  if (first.succeeded()) {
    if (duty.accepting_is_wrong)
      session.parent.note(duty.reason + ", yet builds with it (OpenCL API 5.8.6.5)");
    return true;
  }
  const Build trivial = build_trivial(session, tasks);
  if (trivial.succeeded()) return true;
  report(session, tasks,
         duty.duty == Duty::MayRefuse
             ? result_with(Status::Skip, "the compiler refused the options; " + duty.reason,
                           trivial.log)
             : result_with(Status::Error,
                           "no program builds with these options: " + error_name(trivial.status),
                           trivial.log));
  return false;
}

Build build_watched(Session& session, Tasks tasks, const std::string& source) {
  const Watch watch = session.parent.watch(Step::Build, tasks);
  return session.build(source, tasks.front()->options);
}

CaseResult build_failure(const Task& task, const Build& failed) {
  return {.id = task.what.id(),
          .status = Status::Error,
          .options = task.options,
          .reason = "a valid kernel does not build: " + error_name(failed.status),
          .log = failed.log};
}

std::vector<const Task*> tasks_of_probes(std::span<const Probe> probes) {
  std::vector<const Task*> tasks;
  std::ranges::transform(probes, std::back_inserter(tasks), &Probe::task);
  return tasks;
}

std::vector<Probe> build_probes(Session& session, const Job& job) {
  std::map<std::string, std::vector<const Task*>> by_flags;
  for (const Task& task : job) by_flags[task.what.flags].push_back(&task);
  std::vector<Probe> probes;
  for (const auto& [flags, tasks] : by_flags) Builder(session, probes).build(tasks);
  std::ranges::sort(probes, {}, &Probe::task);
  return probes;
}

std::optional<IlogbMacros> read_ilogb_macros(Session& session, const Task& task) {
  const Watch watch = session.parent.watch(Step::Build, task);
  const Build build = session.build(std::string(embedded_file(kTrivialProgram)), task.options);
  if (!build.succeeded()) return std::nullopt;
  alignas(64) std::array<cl_int, 2> values{};
  const cl::Buffer buffer(session.context, CL_MEM_COPY_HOST_PTR, sizeof values, values.data());
  cl::Kernel kernel(build.program, "ilogb_macros");
  kernel.setArg(0, buffer);
  const cl::CommandQueue queue(session.context, session.device);
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(1));
  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof values, values.data());
  return IlogbMacros{values[0], values[1]};
}

}  // namespace clgauge
