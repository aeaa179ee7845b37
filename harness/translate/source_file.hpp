// A user's .cl file as one text that means the same to Clang and to every driver.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace clgauge {

struct Preprocessing {
  std::vector<std::string> include_folders;
  std::vector<std::string> definitions;  // NAME or NAME=VALUE
};

// The definitions as directives. Throws UsageError.
std::string definition_lines(const Preprocessing& preprocessing);

// Inlines the includes and definitions. No folder's name is left in it. Throws UsageError.
std::string with_includes_inlined(const std::filesystem::path& file,
                                  const Preprocessing& preprocessing);
// The same for a kernel. Macros that only some compilers define are undefined first, or else Clang
// and a driver would build different code.
std::string self_contained_source(const std::filesystem::path& file,
                                  const Preprocessing& preprocessing);

}  // namespace clgauge
