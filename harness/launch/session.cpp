#include "harness/launch/session.hpp"

namespace clgauge {

Build Session::build(const std::string& source, const std::string& options) const {
  constexpr std::size_t kLongestLog = 16384;
  Build build{cl::Program(context, source), CL_SUCCESS, ""};
  build.status = clBuildProgram(build.program(), 1, &device(), options.c_str(), nullptr, nullptr);
  if (build.succeeded()) return build;
  try {
    build.log = build.program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device).substr(0, kLongestLog);
  } catch (const cl::Error& error) {
    build.log = "no build log: " + describe(error);
  }
  return build;
}

}  // namespace clgauge
