// The Clang that reads kernels.
#pragma once

#include <stdexcept>

#include "harness/kernel/probe.hpp"

namespace clgauge {

class NoClang : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// LLVM IR with debug information, from the Clang that CLGAUGE_CLANG names, or else the newest one
// on the PATH whose IR the evaluator reads. `words` name the language and the target. Throws
// NoClang.
Translation run_clang(const std::string& source, const std::vector<std::string>& words);

// Of the Clang that made it, such as "22.1.8"; empty if the source did not compile.
std::string clang_version_of(const Translation& translation);

}  // namespace clgauge
