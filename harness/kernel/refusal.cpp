#include "harness/kernel/refusal.hpp"

#include <algorithm>
#include <format>

#include "harness/embedded.hpp"
#include "harness/kernel/kernel_launch.hpp"
#include "harness/kernel/source_faults.hpp"
#include "harness/text.hpp"
#include "harness/translate/source_lines.hpp"
#include "harness/translate/strict_reading.hpp"
#include "harness/translate/translate.hpp"

namespace clgauge {
namespace {

bool has_kernel(const Build& build, const std::string& name) {
  return build.succeeded() &&
         cl::Kernel(clCreateKernel(build.program(), name.c_str(), nullptr))() != nullptr;
}

class RefusalInquiry {
 public:
  RefusalInquiry(Session& session, const Task& task, const KernelModel& model)
      : session_(session), task_(task), model_(model), source_(model.probe.source) {}

  std::optional<Excuse> run(const std::string& log) {
    const StrictReading strict = read_strictly(source_, model_.dialect, optional_parts());
    // The kernel is blamed only where the driver and Clang object to the same line.
    for (const Diagnostic& found : strict.diagnostics) {
      if (found.is_error && log.contains(found.place() + ':'))
        return Excuse{Status::Invalid,
                      std::format("{}: {}; a compiler may refuse that, and this one does",
                                  found.place(), found.text)};
    }
    const Translation whole =
        translate(source_, model_.dialect.simplest_for(model_.probe), {"-femit-all-decls"});
    if (const auto name = redefined_built_in(whole, true))
      return unproven(std::format("it defines {}, which is a built-in's name; rename it", *name));
    if (const auto name = clashing_macro(whole))
      return unproven(
          std::format("it uses the name {}, which is a macro of this driver; rename it", *name));
    const bool takes_no_warning = std::ranges::contains(words_of(task_.options), "-Werror");
    for (const Diagnostic& found : strict.diagnostics) {
      if (found.is_error || takes_no_warning) return unproven(found.place() + ": " + found.text);
    }
    if (takes_no_warning)
      return unproven("with -Werror, any warning of the driver's ends the build");
    if (!strict.liberties.empty()) return unproven(strict.liberties.front());
    if (const auto lack = what_the_device_lacks()) return Excuse{Status::Skip, *lack};
    return std::nullopt;
  }

  static Excuse unproven(const std::string& why) {
    return {Status::Inconclusive, "the kernel does not build, and may not be valid: " + why};
  }

 private:
  [[nodiscard]] std::vector<std::string> optional_parts() const {
    std::vector<std::string> names = words_of(session_.device.getInfo<CL_DEVICE_EXTENSIONS>());
    if (session_.info.capabilities.api_version < 30) return names;
    for (const cl_name_version& feature : session_.device.getInfo<CL_DEVICE_OPENCL_C_FEATURES>())
      names.emplace_back(feature.name);
    return names;
  }

  Build build(const std::string& source) {
    const Watch watch = session_.parent.watch(Step::Build, Tasks());
    return session_.build(source, task_.options);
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
      return !has_kernel(build(removals + source_), model_.program.signature.name);
    };
    // The second asks whether the driver fails only now and then.
    if (own.empty() || fails_without_up_to(*own.rbegin()) || !fails_without_up_to(""))
      return std::nullopt;
    const auto needed = std::ranges::partition_point(own, fails_without_up_to);
    return needed == own.end() ? std::nullopt : std::optional(*needed);
  }

  std::optional<std::string> what_the_device_lacks() {
    const bool has_images = session_.device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() != CL_FALSE;
    if (!has_images && (source_.contains("sampler_t") || source_.contains("image2d_") ||
                        source_.contains("image3d_") || source_.contains("image1d_")))
      return "the device has no images, and the file uses them";
    // The specification has no figure for this, and no device has room for any amount.
    constexpr std::size_t kPlentyOfPrivateBytes = std::size_t{16} << 10U;
    std::size_t private_bytes = 0;
    for (const evaluator::Object& object : model_.program.objects)
      private_bytes =
          std::max(private_bytes, object.space == evaluator::Space::Private ? object.size : 0);
    if (private_bytes > kPlentyOfPrivateBytes)
      return std::format("the device may have no room for a private variable of {} bytes",
                         private_bytes);
    const Build trivial = build(std::string(embedded_file("kernels/cl/ilogb_macros.cl")));
    if (!trivial.succeeded()) return std::nullopt;
    return exceeded_limit(session_, cl::Kernel(trivial.program, "ilogb_macros"), model_.launch,
                          model_.program.objects);
  }

  Session& session_;
  const Task& task_;
  const KernelModel& model_;
  const std::string& source_;
};

}  // namespace

std::optional<Excuse> excuse_for_refusal(Session& session, const Task& task,
                                         const KernelModel& model, const std::string& log) {
  try {
    return RefusalInquiry(session, task, model).run(log);
  } catch (const NoClang&) {
    return RefusalInquiry::unproven("only Clang could tell, and there is none here");
  }
}

}  // namespace clgauge
