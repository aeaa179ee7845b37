// A worker process's hold on one device.
#pragma once

#include <optional>

#include "harness/isolate/parent_link.hpp"
#include "harness/launch/opencl.hpp"

namespace clgauge {

constexpr std::size_t round_up(std::size_t value, std::size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

struct Build {
  cl::Program program;
  cl_int status;
  std::string log;

  [[nodiscard]] bool succeeded() const { return status == CL_SUCCESS; }
};

struct Session {
  Session(const cl::Device& chosen, DeviceInfo description, ParentLink& link)
      : device(chosen), info(std::move(description)), context(chosen), parent(link) {}

  [[nodiscard]] Build build(const std::string& source, const std::string& options) const;

  [[nodiscard]] bool on_cpu() const { return info.type == "cpu"; }

  cl::Device device;
  DeviceInfo info;
  cl::Context context;
  ParentLink& parent;
  std::optional<Build> comparer;  // built when first needed
};

}  // namespace clgauge
