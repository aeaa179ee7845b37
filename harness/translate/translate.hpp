// Has Clang turn a source into the LLVM IR that the evaluator reads.
#pragma once

#include "harness/translate/clang.hpp"
#include "harness/translate/predefined.hpp"

namespace clgauge {

// The warnings that a translation keeps. These prove that behaviour is undefined,
inline constexpr std::array<std::string_view, 2> kUndefinedWarnings{"unsequenced",
                                                                    "integer-overflow"};
// and these that it may differ between compilers.
inline constexpr std::array<std::string_view, 7> kAmbiguityWarnings{
    "multichar", "four-char-constants", "unknown-escape-sequence", "implicitly-unsigned-literal",
    "date-time", "string-compare",      "unknown-pragmas"};

// Clang's preprocessor alone, as it is set up for a kernel.
ClangRun preprocess(const std::string& source, const std::vector<std::string>& more_words);

Translation translate(const std::string& source, const Dialect& dialect,
                      const std::vector<std::string>& more_words = {});

// Adds the translation to the probe, unless it has it.
const Translation& ensure_translation(KernelProbe& probe, const Dialect& dialect);
// So that the probe can run on a machine without Clang, on any device whose compiler gives the
// assumed answers to these questions.
void translate_for_all_devices(KernelProbe& probe, const MacroQuestions& questions = {});

}  // namespace clgauge
