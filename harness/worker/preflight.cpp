#include "harness/worker/preflight.hpp"

#include "harness/base/embedded.hpp"
#include "harness/cases/kernel/kernel_case.hpp"
#include "harness/plan/packing.hpp"
#include "reference/formatting.hpp"

namespace clgauge {
namespace {

// A pass would otherwise say that a flag is safe which was never in force.
std::optional<std::string> objection_to_flags(Session& session, const Task& task) {
  const CaseResult probe = kernel_case_result(
      session, {Case::of_kernel(CaseKind::Kernel, kFlagProbe, task.what.flags), task.options}, 0);
  if (probe.status == Status::Skip) return probe.reason;
  if (is_finding(probe.status)) return std::nullopt;
  const auto shows = [&](int result) {
    return std::ranges::contains(probe.diagnosis.marked_outputs, formatted("results[{}]", result));
  };
  const BuildOptions options = BuildOptions::parse(task.options);
  if (options.fpc && !shows(0) && !shows(1))
    return "the compiler ignores --fpc: a chain of sums is still rounded to nearest at each step";
  if (options.fp_relaxed && !shows(2) && !shows(3))
    return "the compiler ignores --fp-relaxed: a chain of sums is still added in order";
  return std::nullopt;
}

}  // namespace

std::optional<std::string> Preflight::objection(Session& session, const Task& task) {
  if (!session.limits.is_little_endian)
    return "the device is big-endian, and clgauge does not swap bytes";
  if (!session.image.empty()) {
    if (const Build loaded = session.build("", task.options); !loaded.succeeded())
      throw UnusableImage("the device does not load " + session.image +
                          ", which may be for another board or runtime: " + loaded.error + "; " +
                          loaded.log);
  } else if (session.toolchain) {
    if (!loads_images_) loads_images_ = session.build_trivial("").succeeded();
    if (!*loads_images_) return "the device does not load what the toolchain makes";
  } else if (session.info.capabilities.embedded && !session.limits.has_compiler) {
    return "the device has no compiler; give --toolchain or --images";
  }
  const auto computes_in = [&](const Format& format) {
    return !task.what.is_whole_kernel() && task.what.overload().computes_in(format);
  };
  if (!session.has_long_integers() && !task.what.is_swept() &&
      (computes_in(kLong) || computes_in(kUlong)))
    return "the device has no long (cles_khr_int64)";
  if (!session.info.capabilities.double_precision.supported && computes_in(kDouble)) {
    if (!has_doubles_)
      has_doubles_ =
          session.build(std::string(embedded_file("kernels/cl/doubles.cl")), "").succeeded();
    if (!*has_doubles_) return "the device has no double (cl_khr_fp64)";
  }
  if (!BuildOptions::parse(task.options).has_fpga_flag()) return std::nullopt;
  if (!flag_objections_.contains(task.options))
    flag_objections_[task.options] = objection_to_flags(session, task);
  return flag_objections_[task.options];
}

Job Preflight::admitted(Session& session, const Job& job) {
  Job rest;
  for (const Task& task : job) {
    if (const std::optional<std::string> reason = objection(session, task)) {
      session.parent.result(task, ended(Reason::Lacking, *reason));
    } else {
      rest.push_back(task);
    }
  }
  return rest;
}

}  // namespace clgauge
