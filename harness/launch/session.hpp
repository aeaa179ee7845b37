// A worker process's hold on one device.
#pragma once

#include <map>

#include "harness/device/device.hpp"
#include "harness/launch/parent_link.hpp"
#include "harness/toolchain/toolchain.hpp"

namespace clgauge {

class Session {
 public:
  Session(std::unique_ptr<Device> opened, ParentLink& link)
      : device(std::move(opened)), info(device->info()), limits(device->limits()), parent(link) {}

  // Watched, so that `tasks` are blamed for a crash. With an `image`, that is the program, whatever
  // the source.
  Build build(const std::string& source, const std::string& options, Tasks tasks = {});
  // Of kTrivialKernel, which any compiler can build.
  Build build_trivial(const std::string& options, Tasks tasks = {});
  // One of clgauge's own, which helps to judge. Nothing if it does not build or is not wanted.
  std::optional<Program> own_program(const std::string& source, Tasks tasks);
  // Of the last build.
  [[nodiscard]] BuiltBinary binary_of(const Build& build) const;

  // The device's, as the present job's programs reach it.
  [[nodiscard]] Capabilities capabilities() const;
  [[nodiscard]] bool on_cpu() const { return info.type == DeviceType::Cpu; }
  [[nodiscard]] bool has_long_integers() const;
  // The largest power of two up to `wanted` that the device allows this kernel.
  [[nodiscard]] std::size_t work_group_for(const Kernel& kernel, std::size_t wanted) const;

  static constexpr const char* kTrivialKernel = "ilogb_macros";

  const std::unique_ptr<Device> device;
  const DeviceInfo& info;
  const DeviceLimits& limits;
  ParentLink& parent;
  bool device_helps = false;  // to judge the present job
  std::optional<Toolchain> toolchain;
  std::string image;  // the file that holds the present job's kernels

 private:
  std::map<std::string, std::optional<Program>> own_programs_;
  std::string loaded_file_;
  Build loaded_;
  std::string compiled_;  // what the toolchain made last
};

}  // namespace clgauge
