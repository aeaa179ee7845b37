// The Clang that reads kernels.
#pragma once

#include <stdexcept>

#include "harness/translate/probe.hpp"

namespace clgauge {

class NoClang : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct ClangRun {
  bool succeeded;
  std::string output;  // even after an error, from the preprocessor
  std::string messages;
};

// Runs the Clang that CLGAUGE_CLANG names, or else the newest one on the PATH whose IR the
// evaluator reads. The name of a file that holds `source` follows the words. Throws NoClang.
ClangRun invoke_clang(const std::string& source, const std::vector<std::string>& words);

// LLVM IR with debug information. `words` name the language, the target and any wanted warnings.
Translation run_clang(const std::string& source, const std::vector<std::string>& words);

// An error or a warning.
struct Diagnostic {
  std::string file;
  std::size_t line;
  bool is_error;
  std::string text;
  std::string option;  // such as "unsequenced"; empty for most errors

  [[nodiscard]] std::string place() const { return file + ':' + std::to_string(line); }
};
std::vector<Diagnostic> diagnostics_in(const std::string& messages);

// Of the Clang that made it, such as "22.1.8"; empty if the source did not compile.
std::string clang_version_of(const Translation& translation);

}  // namespace clgauge
