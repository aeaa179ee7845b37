// A user's .cl file as one text that needs no other file.
#pragma once

#include <filesystem>
#include <functional>
#include <set>

#include "harness/translate/predefined.hpp"

namespace clgauge {

struct Preprocessing {
  std::vector<std::string> include_folders;
  std::vector<std::string> definitions;  // NAME or NAME=VALUE
};

// The definitions as directives. Throws UsageError.
std::string definition_lines(const Preprocessing& preprocessing);

// The answers of each compiler that the text is meant for.
using AskCompilers = std::function<std::vector<MacroStates>(const MacroQuestions&)>;

struct KernelText {
  std::string source;  // no folder's name is left in it
  std::set<std::filesystem::path> headers;
};

// Inlines the definitions, and the headers that one of those compilers would include. They are not
// asked unless the source leaves a macro to them. Throws UsageError and NoClang.
KernelText self_contained_source(const std::filesystem::path& file,
                                 const Preprocessing& preprocessing,
                                 const AskCompilers& ask = all_assumed_macros);

}  // namespace clgauge
