#include "harness/toolchain/preflight.hpp"

#include "harness/embedded.hpp"
#include "harness/kernel/kernel_case.hpp"
#include "harness/toolchain/packing.hpp"

namespace clgauge {
namespace {

bool builds(Session& session, const char* file) {
  const Watch watch = session.parent.watch(Step::Build, Tasks());
  return session.build(std::string(embedded_file(file)), "").succeeded();
}

// A pass would otherwise say that a flag is safe which was never in force.
std::optional<std::string> objection_to_flags(Session& session, const Task& task) {
  const CaseResult probe = kernel_case_result(
      session, {Case::of_kernel(CaseKind::Kernel, kFlagProbe, task.what.flags), task.options}, 0);
  if (probe.status == Status::Skip) return probe.reason;
  if (is_finding(probe.status)) return std::nullopt;
  const auto shows = [&](const char* behaviour) { return probe.diagnosis.contains(behaviour); };
  const BuildOptions options = BuildOptions::parse(task.options);
  if (options.fpc && !shows("extra bits") && !shows("toward zero"))
    return "the compiler ignores --fpc: a chain of sums is still rounded to nearest at each step";
  if (options.fp_relaxed && !shows("reorders"))
    return "the compiler ignores --fp-relaxed: a chain of sums is still added in order";
  return std::nullopt;
}

}  // namespace

std::optional<std::string> Preflight::objection(Session& session, const Task& task) {
  if (!session.device.getInfo<CL_DEVICE_ENDIAN_LITTLE>())
    return "the device is big-endian, and clgauge does not swap bytes";
  if (!session.image.empty()) {
    const Watch watch = session.parent.watch(Step::Build, Tasks());
    if (const Build loaded = session.build("", task.options); !loaded.succeeded())
      throw UnusableImage("the device does not load " + session.image +
                          ", which may be for another board or runtime: " +
                          error_name(loaded.status) + "; " + loaded.log);
  } else if (session.toolchain) {
    if (!loads_images_) loads_images_ = builds(session, "kernels/cl/ilogb_macros.cl");
    if (!*loads_images_) return "the device does not load what the toolchain makes";
  } else if (session.info.capabilities.embedded &&
             !session.device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>()) {
    return "the device has no compiler; give --toolchain or --images";
  }
  if (!session.info.capabilities.double_precision.supported && !task.what.is_whole_kernel() &&
      task.what.overload().computes_in(kDouble)) {
    if (!has_doubles_) has_doubles_ = builds(session, "kernels/cl/doubles.cl");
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
      session.parent.result({.id = task.what.id(),
                             .status = Status::Skip,
                             .options = task.options,
                             .reason = *reason});
    } else {
      rest.push_back(task);
    }
  }
  return rest;
}

}  // namespace clgauge
