// Puts into a source the headers that Clang's preprocessor says it includes.
#pragma once

#include <set>

#include "harness/translate/reach.hpp"

namespace clgauge {

struct Inlined {
  std::string source;  // names no folder, and reads no file
  std::set<std::filesystem::path> headers{};
  std::optional<std::string> refusal{};  // of the first header that is out of reach
};

// `text` is what the file holds, and `start` has the directives that come before it. Throws
// UsageError and NoClang.
Inlined inline_includes(const std::filesystem::path& file, const std::string& text,
                        const std::string& start, const std::vector<std::string>& include_folders);

// What the name holds cannot end the directive.
std::string line_directive(std::size_t line, std::string name);

// As plain text. Throws UsageError.
std::string read_source_file(const std::filesystem::path& file);

}  // namespace clgauge
