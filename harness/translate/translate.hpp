// Has Clang turn a source into the LLVM IR that the evaluator reads.
#pragma once

#include <stdexcept>

#include "harness/translate/dialect.hpp"

namespace clgauge {

class NoClang : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// With debug information. `words` name the language and the target. Throws NoClang.
Translation run_clang(const std::string& source, const std::vector<std::string>& words);

Translation translate(const std::string& source, const Dialect& dialect,
                      const std::vector<std::string>& more_words = {});

// Adds the translation to the probe, unless it has it.
const Translation& ensure_translation(KernelProbe& probe, const Dialect& dialect);
// So that the probe can run on any device, on a machine without Clang.
void translate_for_all_devices(KernelProbe& probe);

}  // namespace clgauge
