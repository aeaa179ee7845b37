#include "harness/kernel/kernel_case.hpp"

#include <format>
#include <utility>

#include "harness/kernel/binding.hpp"
#include "harness/kernel/catalog.hpp"
#include "harness/kernel/kernel_launch.hpp"
#include "harness/kernel/kernel_verdict.hpp"
#include "harness/text.hpp"
#include "harness/translate/translate.hpp"
#include "reference/evaluator/stop.hpp"

namespace clgauge {
namespace {

CaseResult ended(Status status, std::string reason, std::string log = "") {
  return {.id = "",
          .status = status,
          .options = "",
          .reason = std::move(reason),
          .log = std::move(log)};
}

class KernelCase {
 public:
  KernelCase(Session& session, const Task& task, const KernelProbe& probe, std::uint64_t seed)
      : session_(session),
        task_(task),
        probe_(probe),
        seed_(seed),
        dialect_(dialect_for(device(), task.options)),
        duty_(admission(device(), BuildOptions::parse(task.options))) {}

  CaseResult run() {
    if (duty_.duty == Admission::Duty::MustRefuse) return ended(Status::Skip, duty_.reason);
    // An image was compiled without asking the device.
    if (!session_.image.empty() && compiles(probe_, with_doubles())) dialect_ = with_doubles();
    if (!compiles(probe_, dialect_) && !has_unadvertised_doubles()) return explain_no_translation();
    try {
      const KernelModel model = evaluated();
      return build().succeeded() ? launch(model) : explain_no_build();
    } catch (const evaluator::Stop& stop) {
      const bool is_invalid = stop.kind == evaluator::Stop::Kind::Invalid;
      return ended(is_invalid ? Status::Invalid : Status::Inconclusive,
                   stop.what() + group_remark_);
    }
  }

 private:
  [[nodiscard]] const Capabilities& device() const { return session_.info.capabilities; }

  [[nodiscard]] Dialect with_doubles() const {
    Dialect dialect = dialect_;
    dialect.doubles = true;
    return dialect;
  }

  const Build& build() {
    if (!build_) {
      const Watch watch = session_.parent.watch(Step::Build, task_);
      build_ = session_.build(source_for_driver(probe_.source, dialect_.doubles), task_.options);
    }
    return *build_;
  }

  // FPGA boards run doubles without saying so.
  bool has_unadvertised_doubles() {
    if (!device().may_have(kDouble) || !compiles(probe_, with_doubles())) return false;
    const Dialect claimed = std::exchange(dialect_, with_doubles());
    if (!build().succeeded()) dialect_ = claimed;
    return build().succeeded();
  }

  [[nodiscard]] CaseResult explain_no_translation() const {
    Dialect richer = with_doubles();
    if (compiles(probe_, richer))
      return ended(Status::Skip, "the device has no double (cl_khr_fp64)");
    richer.halves = true;
    if (compiles(probe_, richer))
      return ended(Status::Skip, "the device has no half (cl_khr_fp16)");
    const Translation* const failed = find_translation(probe_, dialect_);
    return ended(Status::Skip,
                 "the kernel is not valid OpenCL C " + version_text(dialect_.language) +
                     " under these options",
                 failed != nullptr ? failed->errors : "");
  }

  [[nodiscard]] CaseResult explain_no_build() const {
    if (duty_.duty == Admission::Duty::MayRefuse)
      return ended(Status::Skip, "the compiler refused the options; " + duty_.reason, build_->log);
    const bool may_lack_long = probe_.source.contains("long") && !session_.has_long_integers();
    // What came after 1.2 is optional in 3.0.
    if (may_lack_long || dialect_.simplest_for(probe_).language > 12 ||
        device().languages.back() < 12)
      return ended(Status::Inconclusive,
                   "the kernel does not build, and may use a feature that the device lacks",
                   build_->log);
    return ended(Status::Error, "a valid kernel does not build: " + error_name(build_->status),
                 build_->log);
  }

  KernelModel evaluated() {
    KernelModel model =
        KernelModel::of(probe_, dialect_, evaluator::Licence::from(device(), task_.options), seed_);
    if (probe_.local.empty() && model.program.signature.required_group.empty() &&
        evaluator::Units(model.program, model.launch).size() > 1) {
      group_remark_ =
          std::format(" (in work-groups of {}, since no --local was given)",
                      join(std::span(model.launch.local).first(model.launch.dimensions), ","));
    }
    model.evaluate([&] { session_.parent.progress(0); });
    return model;
  }

  CaseResult launch(const KernelModel& model) {
    std::optional<Readback> readback;
    try {
      // Work-items that were not evaluated may go out of bounds, so then no crash is the driver's.
      const std::array tasks{&task_};
      const Watch watch =
          session_.parent.watch(Step::FirstLaunch, Tasks(tasks).first(model.is_complete() ? 1 : 0));
      cl::Kernel kernel(build_->program, model.program.signature.name.c_str());
      if (const auto limit = exceeded_limit(session_, kernel, model.launch, model.program.objects))
        return ended(Status::Skip, *limit);
      readback = launch_kernel(session_, kernel, model);
    } catch (const cl::Error& error) {
      if (model.is_complete()) throw;
      throw std::runtime_error(describe(error) +
                               ", and only some work-items are known to stay in bounds");
    }
    return judge_kernel(model, *readback, {true, task_.what.kind == CaseKind::Check}).result;
  }

  Session& session_;
  const Task& task_;
  const KernelProbe& probe_;
  std::uint64_t seed_;
  Dialect dialect_;
  Admission duty_;
  std::optional<Build> build_;
  std::string group_remark_;
};

}  // namespace

CaseResult kernel_case_result(Session& session, const Task& task, std::uint64_t seed) {
  KernelProbe probe = task.user_kernel ? *task.user_kernel : shipped_probe(task.what.kernel);
  CaseResult result;
  try {
    if (probe.translations.empty()) translate_for(probe, session.info.capabilities, task.options);
    result = KernelCase(session, task, probe, seed).run();
  } catch (const NoClang& missing) {
    result = ended(Status::Skip, missing.what());
  }
  result.id = task.what.id();
  result.options = task.options;
  if (const Translation* const read =
          find_translation(probe, dialect_for(session.info.capabilities, task.options)))
    result.clang = clang_version_of(*read);
  return result;
}

}  // namespace clgauge
