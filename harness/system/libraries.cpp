#include "harness/system/libraries.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <bit>
#include <filesystem>
#include <fstream>
#include <ranges>

#include "harness/base/text.hpp"

namespace clgauge {
namespace {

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

}  // namespace

std::expected<void*, std::string> library_function(const std::string& library, const char* name) {
  void* const handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (handle == nullptr) return std::unexpected(dlerror());
  return dlsym(handle, name);
}

std::string library_fingerprint(const void* address) {
  Dl_info owner{};
  if (dladdr(address, &owner) == 0) return "";
  std::string blocks = blocks_of(owner.dli_fname, SIZE_MAX);
  // Those that clgauge needs too, such as the C library, are the system's and not the driver's.
  std::vector<const link_map*> libraries;
  add_with_dependencies(nullptr, libraries);
  const std::size_t first_dependency = libraries.size() + 1;
  add_with_dependencies(owner.dli_fname, libraries);
  // A compiler is too large to read at each worker's start. Its first block holds the build id.
  for (const link_map* library : libraries | std::views::drop(first_dependency)) {
    std::error_code unreadable;
    blocks += std::to_string(std::filesystem::file_size(library->l_name, unreadable));
    blocks += blocks_of(library->l_name, 1);
  }
  return fingerprint(blocks);
}

}  // namespace clgauge
