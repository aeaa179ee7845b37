#include "harness/device/description.hpp"

#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/device/icd.hpp"

namespace clgauge {
namespace {

// Some drivers count padding or a second terminator into a string's length.
std::string tidy(const std::string& text) { return trimmed(text.substr(0, text.find('\0'))); }

// The first "N.M" in a text such as "OpenCL C 1.2 PoCL".
Version version_in(const std::string& text) {
  const std::size_t dot = text.find('.');
  if (dot == std::string::npos || dot == 0 || dot + 1 == text.size()) return 10;
  return (text[dot - 1] - '0') * 10 + (text[dot + 1] - '0');
}

std::vector<Version> languages_of(const cl::Device& device, Version api) {
  std::vector<Version> languages{10};
  if (api >= 30) {
    for (const cl_name_version& language : device.getInfo<CL_DEVICE_OPENCL_C_ALL_VERSIONS>()) {
      languages.push_back(static_cast<Version>(CL_VERSION_MAJOR(language.version) * 10 +
                                               CL_VERSION_MINOR(language.version)));
    }
  }
  // This query gives the newest version that includes all before it.
  const Version inclusive =
      api >= 11 ? version_in(device.getInfo<CL_DEVICE_OPENCL_C_VERSION>()) : 10;
  std::ranges::copy_if(std::array{11, 12, 20}, std::back_inserter(languages),
                       [&](Version v) { return v <= inclusive; });
  std::ranges::sort(languages);
  languages.erase(std::ranges::unique(languages).begin(), languages.end());
  return languages;
}

// A device without the type may refuse the query. Any other error must not pass for "no subnormals
// and no infinities", which would loosen the rules.
cl_device_fp_config config_of(const cl::Device& device, cl_device_info query) {
  cl_device_fp_config config = 0;
  const cl_int status = clGetDeviceInfo(device(), query, sizeof config, &config, nullptr);
  if (status == CL_INVALID_VALUE || status == CL_INVALID_OPERATION) return 0;
  if (status != CL_SUCCESS) throw cl::Error(status, "clGetDeviceInfo");
  return config;
}

FormatSupport support_from(cl_device_fp_config config, bool supported) {
  return {supported, (config & CL_FP_DENORM) != 0, (config & CL_FP_INF_NAN) != 0,
          (config & CL_FP_ROUND_TO_NEAREST) != 0 || (config & CL_FP_ROUND_TO_ZERO) == 0};
}

Capabilities capabilities_of(const cl::Device& device) {
  const std::vector<std::string> extensions =
      split(tidy(device.getInfo<CL_DEVICE_EXTENSIONS>()), ' ');
  const auto lists = [&](const char* extension) {
    return std::ranges::contains(extensions, extension);
  };
  const cl_device_fp_config single = device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>();
  const cl_device_fp_config doubles = config_of(device, CL_DEVICE_DOUBLE_FP_CONFIG);
  Capabilities capabilities;
  capabilities.api_version = version_in(device.getInfo<CL_DEVICE_VERSION>());
  capabilities.languages = languages_of(device, capabilities.api_version);
  capabilities.embedded = tidy(device.getInfo<CL_DEVICE_PROFILE>()) == "EMBEDDED_PROFILE";
  capabilities.correctly_rounded_divide_sqrt = (single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  capabilities.single = support_from(single, true);
  capabilities.half =
      support_from(config_of(device, CL_DEVICE_HALF_FP_CONFIG), lists("cl_khr_fp16"));
  capabilities.double_precision = support_from(
      doubles, lists("cl_khr_fp64") || (capabilities.api_version >= 12 && doubles != 0));
  return capabilities;
}

DeviceType type_of(cl_device_type type) {
  if ((type & CL_DEVICE_TYPE_CPU) != 0) return DeviceType::Cpu;
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return DeviceType::Gpu;
  return (type & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? DeviceType::Accelerator : DeviceType::Other;
}

}  // namespace

std::vector<cl::Device> find_devices(Inventory& inventory) {
  std::vector<cl::Platform> platforms;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error& error) {
    if (error.err() != CL_PLATFORM_NOT_FOUND_KHR) throw;
  }
  std::vector<cl::Device> found;
  for (const cl::Platform& platform : platforms) {
    const std::string name = tidy(platform.getInfo<CL_PLATFORM_NAME>());
    std::vector<cl::Device> devices;
    try {
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
      if (devices.empty()) inventory.empty_platforms.push_back(name);
    } catch (const cl::Error& error) {
      inventory.problems.push_back("the platform " + name +
                                   " cannot list its devices: " + describe(error));
    }
    found.insert(found.end(), devices.begin(), devices.end());
  }
  return found;
}

DeviceInfo describe_device(const cl::Device& device, std::size_t index) {
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  return {index,
          tidy(device.getInfo<CL_DEVICE_NAME>()),
          tidy(device.getInfo<CL_DEVICE_VENDOR>()),
          tidy(platform.getInfo<CL_PLATFORM_NAME>()),
          tidy(platform.getInfo<CL_PLATFORM_VERSION>()),
          tidy(device.getInfo<CL_DRIVER_VERSION>()),
          driver_fingerprint(device()),
          tidy(device.getInfo<CL_DEVICE_VERSION>()),
          type_of(device.getInfo<CL_DEVICE_TYPE>()),
          capabilities_of(device)};
}

DeviceLimits limits_of(const cl::Device& device, const DeviceInfo& info) {
  // Some FPGA boards answer 0.
  const auto stated = [](std::uint64_t limit) { return limit != 0 ? limit : UINT64_MAX; };
  const std::vector<std::size_t> sides = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  DeviceLimits limits{
      .extensions = words_of(tidy(device.getInfo<CL_DEVICE_EXTENSIONS>())),
      .is_little_endian = device.getInfo<CL_DEVICE_ENDIAN_LITTLE>() != CL_FALSE,
      .has_compiler = device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() != CL_FALSE,
      .has_images = device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() != CL_FALSE,
      .address_bits = device.getInfo<CL_DEVICE_ADDRESS_BITS>(),
      .largest_sides = {1, 1, 1},
      .largest_buffer = stated(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()),
      .global_memory = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
      .local_memory = stated(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()),
      .constant_memory = stated(device.getInfo<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>()),
      .constant_arguments = stated(device.getInfo<CL_DEVICE_MAX_CONSTANT_ARGS>()),
      .argument_bytes = stated(device.getInfo<CL_DEVICE_MAX_PARAMETER_SIZE>())};
  std::copy_n(sides.begin(), std::min(sides.size(), limits.largest_sides.size()),
              limits.largest_sides.begin());
  if (info.capabilities.api_version < 30) return limits;
  for (const cl_name_version& feature : device.getInfo<CL_DEVICE_OPENCL_C_FEATURES>())
    limits.extensions.emplace_back(feature.name);
  return limits;
}

}  // namespace clgauge
