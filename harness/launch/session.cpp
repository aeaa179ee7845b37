#include "harness/launch/session.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "harness/base/embedded.hpp"
#include "harness/system/files.hpp"

namespace clgauge {

Build Session::build(const std::string& source, const std::string& options, Tasks tasks) {
  const Watch watch = parent.watch(Step::Build, tasks);
  const auto load = [&](std::string_view bytes, ImageKind kind) {
    return device->load(bytes, kind, options_at_load(kind, options));
  };
  if (!image.empty()) {
    // Loading an image reconfigures the chip.
    if (std::exchange(loaded_file_, image) != image) {
      loaded_ = {};
      loaded_ = load(read_user_file(image, kLargestImage), kind_of_image(image));
    }
    return loaded_;
  }
  if (!toolchain) return device->build(source, options);
  Compilation compilation = toolchain->compile(source, options);
  compiled_ = std::move(compilation.image);
  if (compiled_.empty()) return {{}, "CL_BUILD_PROGRAM_FAILURE", compilation.log};
  Build build = load(compiled_, toolchain->kind());
  build.log.insert(0, compilation.log);
  return build;
}

Build Session::build_trivial(const std::string& options, Tasks tasks) {
  return build(std::string(embedded_file("kernels/cl/ilogb_macros.cl")), options, tasks);
}

std::optional<Program> Session::own_program(const std::string& source, Tasks tasks) {
  if (!device_helps || toolchain || !image.empty()) return std::nullopt;
  const auto [entry, is_new] = own_programs_.try_emplace(source);
  if (!is_new) return entry->second;
  if (const Build built = build(source, "", tasks); built.succeeded())
    entry->second = built.program;
  return entry->second;
}

BuiltBinary Session::binary_of(const Build& build) const {
  return {build.log + device->log_of(build.program),
          toolchain ? compiled_ : device->binary_of(build.program)};
}

Capabilities Session::capabilities() const {
  Capabilities capabilities = info.capabilities;
  capabilities.from_spirv = image.empty() ? toolchain && toolchain->kind() == ImageKind::Spirv
                                          : kind_of_image(image) == ImageKind::Spirv;
  return capabilities;
}

// Only the embedded profile may leave them out.
bool Session::has_long_integers() const {
  return !info.capabilities.embedded || std::ranges::contains(limits.extensions, "cles_khr_int64");
}

std::size_t Session::work_group_for(const Kernel& kernel, std::size_t wanted) const {
  return std::bit_floor(
      std::clamp<std::size_t>(std::min(kernel.largest_group, limits.largest_sides[0]), 1, wanted));
}

}  // namespace clgauge
