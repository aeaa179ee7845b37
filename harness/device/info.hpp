// What a device says of itself.
#pragma once

#include <cstdint>

#include "reference/environment.hpp"
#include "reference/launch.hpp"

namespace clgauge {

enum class DeviceType : std::uint8_t { Cpu, Gpu, Accelerator, Other };

inline constexpr auto kDeviceTypeNames =
    std::to_array<std::string_view>({"cpu", "gpu", "accelerator", "other"});

inline std::string_view name_of(DeviceType type) {
  return kDeviceTypeNames.at(static_cast<std::size_t>(type));
}

struct DeviceInfo {
  std::size_t index = 0;
  std::string name;
  std::string vendor;
  std::string platform;
  std::string platform_version;
  std::string driver;
  std::string driver_build;  // a fingerprint of its library, which may change under one version
  std::string version;
  DeviceType type = DeviceType::Other;
  Capabilities capabilities;
};

// What results do not record. A size is in bytes, and the largest number if the device states none.
struct DeviceLimits {
  std::vector<std::string> extensions;  // and OpenCL C's optional features
  bool is_little_endian;
  bool has_compiler;
  bool has_images;
  unsigned address_bits;
  Size3 largest_sides;  // of a work-group
  std::uint64_t largest_buffer;
  std::uint64_t global_memory;
  std::uint64_t local_memory;
  std::uint64_t constant_memory;
  std::uint64_t constant_arguments;
  std::uint64_t argument_bytes;
};

// The devices of this machine.
struct Inventory {
  std::vector<DeviceInfo> devices;
  std::vector<std::string> empty_platforms;
  std::vector<std::string> problems;  // registered drivers that do not load, each with its reason
  // In bytes, by device index. Some drivers report what is free, so it is no part of a description.
  std::vector<std::uint64_t> memory;
};

}  // namespace clgauge
