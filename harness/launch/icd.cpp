#include "harness/launch/icd.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <bit>
#include <expected>
#include <filesystem>
#include <fstream>
#include <ranges>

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

// The fingerprints of a file's first blocks.
std::string blocks_of(const char* path, std::size_t most) {
  std::ifstream file(path, std::ios::binary);
  std::string blocks;
  for (std::string block(std::size_t{1} << 18U, '\0');
       most-- > 0 && file.read(block.data(), std::ssize(block)).gcount() > 0;) {
    blocks += fingerprint({block.data(), static_cast<std::size_t>(file.gcount())});
  }
  return blocks;
}

// A library that is loaded already, or this program if `name` is null.
void add_with_dependencies(const char* name, std::vector<const link_map*>& libraries) {
  void* const handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
  const link_map* library = nullptr;
  if (handle == nullptr || dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&library)) != 0 ||
      std::ranges::contains(libraries, library))
    return;
  libraries.push_back(library);
  ElfW(Addr) names = 0;
  std::vector<std::size_t> needed;
  for (const auto* entry = library->l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB) names = entry->d_un.d_ptr;
    if (entry->d_tag == DT_NEEDED) needed.push_back(entry->d_un.d_val);
  }
  // Not every C library relocates that address.
  if (names < library->l_addr) names += library->l_addr;
  for (const std::size_t offset : needed)
    add_with_dependencies(std::bit_cast<const char*>(names + offset), libraries);
}

// Loads the driver, and asks it as a loader does.
std::expected<std::vector<cl_platform_id>, std::string> platforms_of(
    const RegisteredDriver& driver) {
  if (driver.library.empty()) return std::unexpected("the file is empty or cannot be read");
  void* const library = dlopen(driver.library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) return std::unexpected(dlerror());
  using Lookup = void* (*)(const char*);
  using ListPlatforms = cl_int (*)(cl_uint, cl_platform_id*, cl_uint*);
  const auto lookup = reinterpret_cast<Lookup>(dlsym(library, "clGetExtensionFunctionAddress"));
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
  Dl_info owner{};
  if (dladdr(reinterpret_cast<const void*>(functions->clGetDeviceInfo), &owner) == 0) return "";
  std::string blocks = blocks_of(owner.dli_fname, SIZE_MAX);
  // Those that clgauge needs too, such as the C library, are the system's and not the driver's.
  std::vector<const link_map*> libraries;
  add_with_dependencies(nullptr, libraries);
  const std::size_t first_dependency = libraries.size() + 1;
  add_with_dependencies(owner.dli_fname, libraries);
  // A compiler is too large to read at each worker's start. Its first block holds the build id.
  for (const link_map* library : libraries | std::views::drop(first_dependency)) {
    std::error_code unreadable;
    blocks += std::to_string(fs::file_size(library->l_name, unreadable));
    blocks += blocks_of(library->l_name, 1);
  }
  return fingerprint(blocks);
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
