// A source as lines of tokens. Nothing is expanded or evaluated; that is Clang's job.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clgauge {

// Backslashes and comments can make one of these out of several lines of a file.
struct SourceLine {
  std::string_view text;  // as it is written, with its line end
  std::size_t last_number = 0;
  std::string directive{};            // such as "ifdef"; empty for code
  std::vector<std::string> tokens{};  // after that; each punctuation mark is one

  [[nodiscard]] bool is_conditional() const {
    return directive.starts_with("if") || directive.starts_with("elif");
  }
  [[nodiscard]] bool is_include() const {
    return directive.starts_with("include") || directive == "import";
  }
};

std::vector<SourceLine> source_lines(std::string_view source);

bool is_identifier(std::string_view token);

// Whatever could make a compiler read a file becomes an #error, which is harmless in a dead branch.
std::string without_file_access(std::string_view source);

// In a string or a character constant, a byte that is not UTF-8 becomes an escape, which means the
// same and survives in JSON.
std::string with_bytes_escaped(std::string_view source);

}  // namespace clgauge
