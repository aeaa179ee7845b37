// A worker process's hold on one device.
#pragma once

#include <map>
#include <optional>

#include "harness/isolate/parent_link.hpp"
#include "harness/launch/opencl.hpp"
#include "harness/toolchain/toolchain.hpp"

namespace clgauge {

constexpr std::size_t round_up(std::size_t value, std::size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

struct Build {
  cl::Program program;
  cl_int status = CL_SUCCESS;
  std::string log;
  std::string image{};  // if an offline compiler made it

  [[nodiscard]] bool succeeded() const { return status == CL_SUCCESS; }
  [[nodiscard]] std::string binary() const;
};

struct Session {
  Session(const cl::Device& chosen, DeviceInfo description, ParentLink& link)
      : device(chosen), info(std::move(description)), context(chosen), parent(link) {}

  // With an `image`, that is the program, whatever the source.
  [[nodiscard]] Build build(const std::string& source, const std::string& options);
  // One of clgauge's own, which helps to judge. Null if it does not build or is not wanted.
  [[nodiscard]] cl::Program own_program(const std::string& source);
  [[nodiscard]] std::string log_of(const Build& build) const;

  // The device's, as the present job's programs reach it.
  [[nodiscard]] Capabilities capabilities() const;
  [[nodiscard]] bool on_cpu() const { return info.type == "cpu"; }
  [[nodiscard]] bool has_long_integers() const;
  [[nodiscard]] std::size_t largest_buffer() const;

  cl::Device device;
  DeviceInfo info;
  cl::Context context;
  ParentLink& parent;
  bool device_helps = false;  // to judge the present job
  std::optional<Toolchain> toolchain;
  std::string image;  // the file that holds the present job's kernels

 private:
  std::map<std::string, cl::Program> own_programs_;
  std::string last_image_;
  Build last_loaded_;
};

}  // namespace clgauge
