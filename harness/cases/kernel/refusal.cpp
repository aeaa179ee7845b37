#include "harness/cases/kernel/refusal.hpp"

#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/cases/kernel/source_faults.hpp"
#include "harness/launch/launcher.hpp"
#include "harness/translate/source_lines.hpp"
#include "harness/translate/strict_reading.hpp"
#include "harness/translate/translate.hpp"

namespace clgauge {
namespace {

class RefusalInquiry {
 public:
  RefusalInquiry(Session& session, const Task& task, const KernelModel& model)
      : session_(session), task_(task), model_(model), source_(model.probe.source) {}

  std::optional<CaseResult> run(const std::string& log) {
    const StrictReading strict = read_strictly(source_, model_.dialect, session_.limits.extensions);
    // The kernel is blamed only where the driver and Clang object to the same line.
    for (const Diagnostic& found : strict.diagnostics) {
      if (found.is_error && log.contains(found.place() + ':'))
        return ended(Reason::KernelAtFault,
                     formatted("{}: {}; a compiler may refuse that, and this one does",
                               found.place(), found.text));
    }
    const Translation whole =
        translate(source_, model_.dialect.simplest_for(model_.probe), {"-femit-all-decls"});
    if (const auto name = redefined_built_in(whole, true))
      return unproven(formatted("it defines {}, which is a built-in's name; rename it", *name));
    if (const auto name = clashing_macro(whole))
      return unproven(
          formatted("it uses the name {}, which is a macro of this driver; rename it", *name));
    const bool takes_no_warning = std::ranges::contains(words_of(task_.options), "-Werror");
    for (const Diagnostic& found : strict.diagnostics) {
      if (found.is_error || takes_no_warning) return unproven(found.place() + ": " + found.text);
    }
    if (takes_no_warning)
      return unproven("with -Werror, any warning of the driver's ends the build");
    if (!strict.liberties.empty()) return unproven(strict.liberties.front());
    if (const auto lack = what_the_device_lacks()) return ended(Reason::Lacking, *lack);
    return std::nullopt;
  }

  static CaseResult unproven(const std::string& why) {
    return ended(Reason::Undecided, "the kernel does not build, and may not be valid: " + why);
  }

 private:
  bool builds_with_kernel(const std::string& source) {
    const Build build = session_.build(source, task_.options);
    try {
      return build.succeeded() &&
             session_.device->kernel(build.program, model_.program.signature.name).object;
    } catch (const DriverError&) {
      return false;
    }
  }

  // One of the source's own names, if it builds once the driver's macros of those names are gone.
  std::optional<std::string> clashing_macro(const Translation& whole) {
    std::set<std::string> own = declared_names(whole);
    for (const SourceLine& line : source_lines(source_)) {
      if (line.directive == "define" && !line.tokens.empty()) own.insert(line.tokens[0]);
    }
    // That would change a branch, and not mend a clash.
    std::erase_if(own,
                  [&](const std::string& name) { return model_.dialect.macros.contains(name); });
    const auto fails_without_up_to = [&](const std::string& last) {
      std::string removals;
      for (const std::string& name : own) removals += name <= last ? "#undef " + name + '\n' : "";
      return !builds_with_kernel(removals + source_);
    };
    // The second asks whether the driver fails only now and then.
    if (own.empty() || fails_without_up_to(*own.rbegin()) || !fails_without_up_to(""))
      return std::nullopt;
    const auto needed = std::ranges::partition_point(own, fails_without_up_to);
    return needed == own.end() ? std::nullopt : std::optional(*needed);
  }

  std::optional<std::string> what_the_device_lacks() {
    if (!session_.limits.has_images &&
        (source_.contains("sampler_t") || source_.contains("image2d_") ||
         source_.contains("image3d_") || source_.contains("image1d_")))
      return "the device has no images, and the file uses them";
    // The specification has no figure for this, and no device has room for any amount.
    constexpr std::size_t kPlentyOfPrivateBytes = std::size_t{16} << 10U;
    std::size_t private_bytes = 0;
    for (const evaluator::Object& object : model_.program.objects)
      private_bytes = std::max(private_bytes, object.space == Space::Private ? object.size : 0);
    if (private_bytes > kPlentyOfPrivateBytes)
      return formatted("the device may have no room for a private variable of {} bytes",
                       private_bytes);
    const Build trivial = session_.build_trivial(task_.options);
    if (!trivial.succeeded()) return std::nullopt;
    return exceeded_limit(session_.limits,
                          session_.device->kernel(trivial.program, Session::kTrivialKernel),
                          model_.launch, model_.variable_bytes());
  }

  Session& session_;
  const Task& task_;
  const KernelModel& model_;
  const std::string& source_;
};

}  // namespace

std::optional<CaseResult> excuse_for_refusal(Session& session, const Task& task,
                                             const KernelModel& model, const std::string& log) {
  std::optional<CaseResult> excuse;
  try {
    excuse = RefusalInquiry(session, task, model).run(log);
  } catch (const NoClang&) {
    excuse = RefusalInquiry::unproven("only Clang could tell, and there is none here");
  }
  if (excuse) excuse->log = log;
  return excuse;
}

}  // namespace clgauge
