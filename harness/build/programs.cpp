#include "harness/build/programs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "harness/build/source.hpp"
#include "harness/embedded.hpp"

namespace clgauge {
namespace {

using Duty = Admission::Duty;

constexpr std::string_view kTrivialProgram = "kernels/cl/ilogb_macros.cl";

// Builds tasks of one flag set.
class Builder {
 public:
  Builder(Session& session, std::vector<Probe>& probes) : session_(session), probes_(probes) {}

  void build(Tasks tasks) {
    const BuildOptions options = BuildOptions::parse(tasks.front()->options);
    const Admission duty = admission(session_.info.capabilities, options);
    if (duty.duty == Duty::MustRefuse) return expect_refusal(tasks, duty);
    const Build whole = build_together(tasks);
    if (whole.succeeded()) {
      if (duty.accepting_is_wrong)
        session_.parent.note(duty.reason + ", yet builds with it (OpenCL API 5.8.6.5)");
      return accept(tasks, whole);
    }
    const Build trivial = build_trivial(tasks);
    if (trivial.succeeded()) return narrow(tasks, whole);
    if (duty.duty == Duty::MayRefuse) {
      return report(tasks, Status::Skip, "the compiler refused the options; " + duty.reason,
                    trivial.log);
    }
    report(tasks, Status::Error,
           "no program builds with these options: " + error_name(trivial.status), trivial.log);
  }

 private:
  Build build_together(Tasks tasks) {
    std::string source;
    for (const Task* task : tasks) source += probe_source(task->what);
    const Watch watch = session_.parent.watch(Step::Build, tasks);
    return session_.build(source, tasks.front()->options);
  }

  Build build_trivial(Tasks tasks) {
    const Watch watch = session_.parent.watch(Step::Build, tasks);
    return session_.build(std::string(embedded_file(kTrivialProgram)), tasks.front()->options);
  }

  void expect_refusal(Tasks tasks, const Admission& duty) {
    const Build trivial = build_trivial(tasks);
    if (!trivial.succeeded()) {
      return report(tasks, Status::Skip, duty.reason + ", and rightly refuses the option", "");
    }
    for (const Task* task : tasks) {
      session_.parent.result(
          {.id = task->what.id(),
           .status = Status::Fail,
           .options = task->options,
           .checked = 1,
           .failed = 1,
           .rule = fmt::format(
               "a build with {} must fail on a device without the capability (OpenCL API 5.8.6.2)",
               kCorrectlyRoundedOption),
           .reason = duty.reason + ", yet the build succeeded"});
    }
  }

  void narrow(Tasks tasks, const Build& failed) {
    if (tasks.size() == 1) {
      return report(tasks, Status::Error,
                    "a valid kernel does not build: " + error_name(failed.status), failed.log);
    }
    bool explained = false;
    for (const Tasks half : {tasks.first(tasks.size() / 2), tasks.subspan(tasks.size() / 2)}) {
      const Build build = build_together(half);
      explained |= !build.succeeded();
      build.succeeded() ? accept(half, build) : narrow(half, build);
    }
    if (!explained) {
      session_.parent.note(
          fmt::format("{} kernels from {} on built in two halves, but not together: {}",
                      tasks.size(), tasks.front()->what.id(), error_name(failed.status)));
    }
  }

  void accept(Tasks tasks, const Build& build) {
    for (const Task* task : tasks) probes_.push_back({task, build.program});
  }

  void report(Tasks tasks, Status status, const std::string& reason, const std::string& log) {
    for (const Task* task : tasks) {
      session_.parent.result({.id = task->what.id(),
                              .status = status,
                              .options = task->options,
                              .reason = reason,
                              .log = log});
    }
  }

  Session& session_;
  std::vector<Probe>& probes_;
};

}  // namespace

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
  std::array<cl_int, 2> values{};
  const cl::Buffer buffer(session.context, CL_MEM_COPY_HOST_PTR, sizeof values, values.data());
  cl::Kernel kernel(build.program, "ilogb_macros");
  kernel.setArg(0, buffer);
  const cl::CommandQueue queue(session.context, session.device);
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(1));
  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof values, values.data());
  return IlogbMacros{values[0], values[1]};
}

}  // namespace clgauge
