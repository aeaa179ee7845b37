#include "harness/device/icd.hpp"

#include <algorithm>
#include <expected>
#include <filesystem>
#include <fstream>

#include "harness/base/text.hpp"
#include "harness/device/opencl.hpp"
#include "harness/system/host.hpp"
#include "harness/system/libraries.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

// Read as the loader reads it: a stray carriage return is part of the name, and the reason.
RegisteredDriver read_icd_file(const fs::path& path) {
  std::ifstream file(path);
  std::string library;
  std::getline(file, library);
  return {path, library};
}

// Loads the driver, and asks it as a loader does.
std::expected<std::vector<cl_platform_id>, std::string> platforms_of(
    const RegisteredDriver& driver) {
  if (driver.library.empty()) return std::unexpected("the file is empty or cannot be read");
  const auto function = library_function(driver.library, "clGetExtensionFunctionAddress");
  if (!function) return std::unexpected(function.error());
  using Lookup = void* (*)(const char*);
  using ListPlatforms = cl_int (*)(cl_uint, cl_platform_id*, cl_uint*);
  const auto lookup = reinterpret_cast<Lookup>(*function);
  const auto list_platforms = reinterpret_cast<ListPlatforms>(
      lookup != nullptr ? lookup("clIcdGetPlatformIDsKHR") : nullptr);
  if (list_platforms == nullptr)
    return std::unexpected(driver.library +
                           " is not an OpenCL driver: it lacks clIcdGetPlatformIDsKHR");
  cl_uint count = 0;
  cl_int status = list_platforms(0, nullptr, &count);
  std::vector<cl_platform_id> platforms(status == CL_SUCCESS ? count : 0);
  if (!platforms.empty()) status = list_platforms(count, platforms.data(), nullptr);
  if (status == CL_SUCCESS && count > 0) return platforms;
  return std::unexpected(driver.library + " offers no platform" +
                         (status == CL_SUCCESS ? "" : " (" + error_name(status) + ")"));
}

}  // namespace

std::vector<RegisteredDriver> registered_drivers() {
  std::vector<RegisteredDriver> drivers;
  for (const std::string& library : split(variable("OCL_ICD_FILENAMES"), ':')) {
    if (!library.empty()) drivers.push_back({"OCL_ICD_FILENAMES", library});
  }
  const fs::path usual = variable("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors");
  const fs::path vendors = variable("OCL_ICD_VENDORS", usual);
  std::error_code unreadable;
  if (fs::is_directory(vendors, unreadable)) {
    for (const auto& entry : fs::directory_iterator(vendors, unreadable)) {
      if (entry.path().extension() == ".icd") drivers.push_back(read_icd_file(entry.path()));
    }
  } else if (vendors.extension() == ".icd") {
    const bool is_in_usual = !vendors.has_parent_path() && fs::exists(usual / vendors, unreadable);
    drivers.push_back(read_icd_file(is_in_usual ? usual / vendors : vendors));
  } else if (vendors != usual) {
    drivers.push_back({"OCL_ICD_VENDORS", vendors});
  }
  std::ranges::stable_sort(drivers, {}, &RegisteredDriver::origin);
  return drivers;
}

std::string driver_fingerprint(const void* device) {
  // Every object of an installable driver begins with a pointer to that driver's table of
  // functions.
  const auto* const functions = *static_cast<const cl_icd_dispatch* const*>(device);
  return library_fingerprint(reinterpret_cast<const void*>(functions->clGetDeviceInfo));
}

std::optional<std::string> why_unusable(const RegisteredDriver& driver) {
  const auto platforms = platforms_of(driver);
  return platforms ? std::nullopt : std::optional(platforms.error());
}

bool is_offered(const RegisteredDriver& driver) {
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS) return false;
  std::vector<cl_platform_id> offered(count);
  if (clGetPlatformIDs(count, offered.data(), nullptr) != CL_SUCCESS) return false;
  return std::ranges::find_first_of(offered, platforms_of(driver).value()) != offered.end();
}

}  // namespace clgauge
