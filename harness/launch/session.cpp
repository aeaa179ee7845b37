#include "harness/launch/session.hpp"

#include <utility>

#include "harness/files.hpp"

namespace clgauge {
namespace {

Build finished(const Session& session, cl::Program program, const std::string& options) {
  Build build{std::move(program), CL_SUCCESS, ""};
  build.status =
      clBuildProgram(build.program(), 1, &session.device(), options.c_str(), nullptr, nullptr);
  if (!build.succeeded()) build.log = session.log_of(build);
  return build;
}

Build loaded(const Session& session, std::string image, ImageKind kind,
             const std::string& options) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(image.data());
  const std::size_t size = image.size();
  cl_int status = CL_INVALID_OPERATION;
  cl::Program program;
  if (kind == ImageKind::Binary) {
    program = cl::Program(clCreateProgramWithBinary(session.context(), 1, &session.device(), &size,
                                                    &bytes, nullptr, &status));
  } else if (session.info.capabilities.api_version >= 21 &&
             session.device.getInfo<CL_DEVICE_IL_VERSION>().contains("SPIR-V")) {
    program = cl::Program(clCreateProgramWithIL(session.context(), bytes, size, &status));
  }
  Build build = status == CL_SUCCESS ? finished(session, program, options_at_load(kind, options))
                                     : Build{{}, status, "the device does not take the image"};
  build.image = std::move(image);
  return build;
}

}  // namespace

Build Session::build(const std::string& source, const std::string& options) {
  if (!image.empty()) {
    // Loading an image reconfigures the chip.
    if (std::exchange(last_image_, image) != image) {
      last_loaded_ = {};
      last_loaded_ =
          loaded(*this, read_user_file(image, kLargestImage), kind_of_image(image), options);
    }
    return {last_loaded_.program, last_loaded_.status, last_loaded_.log};
  }
  if (!toolchain) return finished(*this, cl::Program(context, source), options);
  Compilation compiled = toolchain->compile(source, options);
  if (compiled.image.empty()) return {{}, CL_BUILD_PROGRAM_FAILURE, compiled.log};
  Build build = loaded(*this, std::move(compiled.image), toolchain->kind(), options);
  build.log.insert(0, compiled.log);
  return build;
}

Capabilities Session::capabilities() const {
  Capabilities capabilities = info.capabilities;
  capabilities.from_spirv = image.empty() ? toolchain && toolchain->kind() == ImageKind::Spirv
                                          : kind_of_image(image) == ImageKind::Spirv;
  return capabilities;
}

cl::Program Session::own_program(const std::string& source) {
  if (!device_helps || toolchain || !image.empty()) return {};
  const auto [entry, is_new] = own_programs_.try_emplace(source);
  if (is_new) {
    const Build built = build(source, "");
    if (built.succeeded()) entry->second = built.program;
  }
  return entry->second;
}

// Only the embedded profile may leave them out.
bool Session::has_long_integers() const {
  return !info.capabilities.embedded ||
         device.getInfo<CL_DEVICE_EXTENSIONS>().contains("cles_khr_int64");
}

// Some FPGA boards answer 0.
std::size_t Session::largest_buffer() const {
  const cl_ulong bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
  return bytes != 0 ? bytes : SIZE_MAX;
}

std::string Session::log_of(const Build& build) const {
  constexpr std::size_t kLongestLog = 16384;
  try {
    return build.log +
           build.program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device).substr(0, kLongestLog);
  } catch (const cl::Error& error) {
    return "no build log: " + describe(error);
  }
}

std::string Build::binary() const {
  if (!image.empty()) return image;
  const std::vector<std::vector<unsigned char>> binaries = program.getInfo<CL_PROGRAM_BINARIES>();
  return {binaries.at(0).begin(), binaries.at(0).end()};
}

}  // namespace clgauge
