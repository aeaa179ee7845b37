// Has Clang turn a source into the LLVM IR that the evaluator reads.
#pragma once

#include "harness/translate/clang.hpp"
#include "harness/translate/dialect.hpp"

namespace clgauge {

Translation translate(const std::string& source, const Dialect& dialect,
                      const std::vector<std::string>& more_words = {});

// Adds the translation to the probe, unless it has it.
const Translation& ensure_translation(KernelProbe& probe, Dialect dialect);
// So that the probe can run on any device, on a machine without Clang.
void translate_for_all_devices(KernelProbe& probe);

}  // namespace clgauge
