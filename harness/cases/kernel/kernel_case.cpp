#include "harness/cases/kernel/kernel_case.hpp"

#include <utility>

#include "harness/base/text.hpp"
#include "harness/cases/kernel/binding.hpp"
#include "harness/cases/kernel/catalog.hpp"
#include "harness/cases/kernel/kernel_judgement.hpp"
#include "harness/cases/kernel/model.hpp"
#include "harness/cases/kernel/refusal.hpp"
#include "harness/cases/kernel/source_faults.hpp"
#include "harness/launch/launcher.hpp"
#include "harness/translate/translate.hpp"
#include "reference/evaluator/stop.hpp"

namespace clgauge {
namespace {

Dialect dialect_of(const Session& session, const Task& task, const KernelProbe& probe) {
  return dialect_for(session.info.capabilities, task.options)
      .with(recorded_macros(probe, session.info, task.options));
}

class KernelCase {
 public:
  KernelCase(Session& session, const Task& task, const KernelProbe& probe, std::uint64_t seed)
      : session_(session),
        task_(task),
        probe_(probe),
        seed_(seed),
        dialect_(dialect_of(session, task, probe)),
        duty_(admission(device(), BuildOptions::parse(task.options))) {}

  CaseResult run() {
    if (duty_.duty == Admission::Duty::MustRefuse) return ended(Reason::Lacking, duty_.reason);
    if (lacks_macros()) return explain_no_macros();
    // An image was compiled without asking the device.
    if (!session_.image.empty() && compiles(probe_, with_doubles())) dialect_ = with_doubles();
    if (!compiles(probe_, dialect_) && !has_unadvertised_doubles()) return explain_no_translation();
    if (has_assembly(*find_translation(probe_, dialect_)))
      return ended(Reason::Undecided,
                   "the file has assembly, which can copy any local file into a program, so it is "
                   "not built");
    try {
      const KernelModel model = evaluated();
      return with_pinned_names(build().succeeded() ? launch(model) : explain_no_build(model));
    } catch (const evaluator::Stop& stop) {
      return explain_stop(stop);
    }
  }

 private:
  [[nodiscard]] const Capabilities& device() const { return session_.info.capabilities; }

  // Shipped and generated kernels are known to be valid, and to mean the same everywhere.
  [[nodiscard]] bool is_users() const { return task_.what.kind == CaseKind::Check; }

  [[nodiscard]] bool lacks_macros() const {
    return is_users() && session_.image.empty() && dialect_.macros.empty() &&
           !macro_questions(probe_).empty();
  }

  [[nodiscard]] Dialect with_doubles() const {
    Dialect dialect = dialect_;
    dialect.doubles = true;
    return dialect;
  }

  const Build& build() {
    if (!build_) {
      build_ = session_.build(dialect_.macros.empty() || probe_.is_expression
                                  ? source_for_driver(probe_.source, dialect_.doubles)
                                  : probe_.source,
                              task_.options, std::array{&task_});
    }
    return *build_;
  }

  // FPGA boards run doubles without saying so.
  bool has_unadvertised_doubles() {
    if (!device().may_have(kDouble) || !compiles(probe_, with_doubles()) ||
        has_assembly(*find_translation(probe_, with_doubles())))
      return false;
    const Dialect claimed = std::exchange(dialect_, with_doubles());
    if (!build().succeeded()) dialect_ = claimed;
    return build().succeeded();
  }

  CaseResult explain_no_macros() {
    if (duty_.duty == Admission::Duty::MayRefuse && !build().succeeded()) return refused_options();
    return ended(Reason::Undecided,
                 "the driver did not run the kernel that asks for its macros, so it is not known "
                 "which branches it compiles");
  }

  [[nodiscard]] CaseResult explain_other_macros() const {
    const MacroStates assumed = assumed_macros(macro_questions(probe_), dialect_);
    std::vector<std::string> differences;
    for (const auto& [name, state] : dialect_.macros) {
      if (!assumed.contains(name) || assumed.at(name) != state)
        differences.push_back(formatted("{} is {}", name, state));
    }
    return ended(Reason::Undecided,
                 formatted("there is no Clang here, and no translation for this compiler's macros "
                           "({}); give `clgauge translate` a -D for each",
                           join(differences, ", ")));
  }

  [[nodiscard]] CaseResult explain_no_translation() const {
    if (!dialect_.macros.empty() && find_translation(probe_, dialect_) == nullptr)
      return explain_other_macros();
    Dialect richer = with_doubles();
    if (compiles(probe_, richer))
      return ended(Reason::Lacking, "the device has no double (cl_khr_fp64)");
    richer.halves = true;
    if (compiles(probe_, richer))
      return ended(Reason::Lacking, "the device has no half (cl_khr_fp16)");
    const Translation* const failed = find_translation(probe_, dialect_);
    return ended(Reason::Lacking,
                 "the kernel is not valid OpenCL C " + version_text(dialect_.language) +
                     " under these options",
                 failed != nullptr ? failed->errors : "");
  }

  [[nodiscard]] CaseResult explain_stop(const evaluator::Stop& stop) const {
    using Kind = evaluator::Stop::Kind;
    const std::string what = stop.what() + group_remark_;
    if (stop.kind != Kind::Invalid && stop.kind != Kind::BrokenPromise)
      return ended(Reason::Undecided, what);
    const bool depends_on_flags =
        stop.kind == Kind::BrokenPromise || probe_.source.contains("__FAST_RELAXED_MATH__");
    if (depends_on_flags && !probe_.unasked_flags.empty() &&
        task_.what.flags == probe_.unasked_flags)
      return ended(Reason::Advice, formatted("{}: {}", task_.options, what));
    return ended(Reason::KernelAtFault, what);
  }

  [[nodiscard]] CaseResult refused_options() const {
    return ended(Reason::OptionsRefused, duty_.reason, build_->log);
  }

  [[nodiscard]] std::optional<CaseResult> excused(const KernelModel& model) const {
    if (!is_users() || !session_.image.empty()) return std::nullopt;
    return excuse_for_refusal(session_, task_, model, build_->log);
  }

  [[nodiscard]] CaseResult explain_no_build(const KernelModel& model) const {
    const std::optional<CaseResult> excuse = excused(model);
    if (excuse && (excuse->status == Status::Invalid || duty_.duty == Admission::Duty::MustBuild))
      return *excuse;
    if (duty_.duty == Admission::Duty::MayRefuse) return refused_options();
    const bool may_lack_long = probe_.source.contains("long") && !session_.has_long_integers();
    // What came after 1.2 is optional in 3.0.
    if (may_lack_long || dialect_.simplest_for(probe_).language > 12 ||
        device().languages.back() < 12)
      return ended(Reason::Undecided,
                   "the kernel does not build, and may use a feature that the device lacks",
                   build_->log);
    return ended(Reason::BuildFails, build_->error, build_->log);
  }

  KernelModel evaluated() {
    KernelModel model =
        KernelModel::of(probe_, dialect_, evaluator::Licence::from(device(), task_.options), seed_);
    if (probe_.local.empty() && model.program.signature.required_group.empty() &&
        evaluator::Units(model.program, model.launch).size() > 1) {
      group_remark_ =
          formatted(" (in work-groups of {}, since no --local was given)",
                    join(std::span(model.launch.local).first(model.launch.dimensions), ","));
    }
    if (const auto proof = proven_undefined(model)) {
      group_remark_.clear();
      throw evaluator::Stop(evaluator::Stop::Kind::Invalid, *proof);
    }
    model.evaluate([&] { session_.parent.send(Advanced{0}); });
    if (std::string& doubt = model.evaluation.observed.doubt; doubt.empty() && is_users())
      doubt = other_reading(model, session_.limits.address_bits).value_or("");
    return model;
  }

  [[nodiscard]] CaseResult with_pinned_names(CaseResult result) const {
    if (const std::vector<std::string> pinned = pinned_names(probe_.source);
        !pinned.empty() && !session_.image.empty())
      result.add_remark("the image was built without the compiler's own " + join(pinned, ", "));
    return result;
  }

  CaseResult launch(const KernelModel& model) {
    std::optional<Readback> readback;
    const std::string& doubt = model.evaluation.observed.doubt;
    const bool is_sure = model.is_complete() && doubt.empty();
    try {
      // Work-items that were not evaluated may go out of bounds, so then no crash is the driver's.
      const std::array tasks{&task_};
      const Watch watch =
          session_.parent.watch(Step::FirstLaunch, Tasks(tasks).first(is_sure ? 1 : 0));
      const Kernel kernel = session_.device->kernel(build_->program, model.program.signature.name);
      if (const auto limit =
              exceeded_limit(session_.limits, kernel, model.launch, model.variable_bytes()))
        return ended(Reason::Lacking, *limit);
      readback =
          launch_poisoned(*session_.device, kernel, model.launch, [&](const Readback& first) {
            return !model.is_complete() ||
                   std::ranges::any_of(model.evaluation.outputs,
                                       [&](const evaluator::Output& output) {
                                         return first.holds_poison(element_of(output));
                                       });
          });
    } catch (const DriverError& error) {
      if (error.lacks_kernel) {
        if (const std::optional<CaseResult> excuse = excused(model)) return *excuse;
      }
      if (is_sure) throw;
      throw std::runtime_error(
          formatted("{}, and {}", error.what(),
                    doubt.empty() ? "only some work-items are known to stay in bounds" : doubt));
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
    result = ended(Reason::Lacking, missing.what());
  }

  if (const Translation* const read = find_translation(probe, dialect_of(session, task, probe)))
    result.clang = clang_version_of(*read);
  return result;
}

void run_kernels(Session& session, const RunJob& request) {
  for (const Task& task : request.job)
    session.parent.result(task, kernel_case_result(session, task, request.inputs.seed));
}

}  // namespace clgauge
