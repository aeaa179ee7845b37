#include "harness/launch/icd.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "harness/launch/opencl.hpp"
#include "harness/text.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name, const std::string& otherwise = "") {
  const char* const value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

// Read as the loader reads it: a stray carriage return is part of the name, and the reason.
RegisteredDriver read_icd_file(const fs::path& path) {
  std::ifstream file(path);
  std::string library;
  std::getline(file, library);
  return {path, library};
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
  Dl_info owner{};
  if (dladdr(reinterpret_cast<const void*>(functions->clGetDeviceInfo), &owner) == 0) return "";
  std::ifstream library(owner.dli_fname, std::ios::binary);
  std::string blocks;
  for (std::string block(std::size_t{1} << 18U, '\0');
       library.read(block.data(), std::ssize(block)).gcount() > 0;) {
    blocks += fingerprint({block.data(), static_cast<std::size_t>(library.gcount())});
  }
  return fingerprint(blocks);
}

std::optional<std::string> why_unusable(const RegisteredDriver& driver) {
  if (driver.library.empty()) return "the file is empty or cannot be read";
  void* const library = dlopen(driver.library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) return dlerror();
  using Lookup = void* (*)(const char*);
  using ListPlatforms = cl_int (*)(cl_uint, cl_platform_id*, cl_uint*);
  const auto lookup = reinterpret_cast<Lookup>(dlsym(library, "clGetExtensionFunctionAddress"));
  const auto list_platforms = reinterpret_cast<ListPlatforms>(
      lookup != nullptr ? lookup("clIcdGetPlatformIDsKHR") : nullptr);
  if (list_platforms == nullptr)
    return driver.library + " is not an OpenCL driver: it lacks clIcdGetPlatformIDsKHR";
  cl_uint platforms = 0;
  const cl_int status = list_platforms(0, nullptr, &platforms);
  if (status == CL_SUCCESS && platforms > 0) return std::nullopt;
  return driver.library + " offers no platform" +
         (status == CL_SUCCESS ? "" : " (" + error_name(status) + ")");
}

}  // namespace clgauge
