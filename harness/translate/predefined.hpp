// The macros that a source leaves to its compiler.
#pragma once

#include <optional>

#include "harness/translate/dialect.hpp"

namespace clgauge {

// By name, or by a call such as "__has_builtin(f)": whether the value matters too.
using MacroQuestions = std::map<std::string, bool>;

// Those that its conditionals depend on and it does not set itself, and those of its code whose
// value differs between compilers.
MacroQuestions macro_questions(const std::string& source);
MacroQuestions macro_questions(const KernelProbe& probe);

// What __OPENCL_VERSION__ and __OPENCL_C_VERSION__ are.
struct VersionMacros {
  int device = 120;
  int language = 120;
};
inline constexpr std::array<VersionMacros, 9> kUsualVersions{{{120, 120},
                                                              {200, 120},
                                                              {200, 200},
                                                              {210, 120},
                                                              {210, 200},
                                                              {300, 120},
                                                              {300, 300},
                                                              {310, 120},
                                                              {310, 310}}};

// For a compiler that cannot be asked: it has the specification's macros, and no vendor's.
MacroStates assumed_macros(const MacroQuestions& questions, const Dialect& dialect,
                           VersionMacros versions = {});
// Those of every dialect and usual version, each once.
std::vector<MacroStates> all_assumed_macros(const MacroQuestions& questions);

// Directives that give any compiler these macros.
std::string pin_lines(const MacroStates& macros);

// Of these macros, those that a dialect's own compiler need not have in the same state.
MacroStates unusual_macros(const MacroStates& macros, const Dialect& dialect);
// Writes the `pinned` ones of `macros` into the source, so that nobody need be asked any more. The
// translations that stay true are kept.
void pin_macros(KernelProbe& probe, const MacroStates& macros, const MacroStates& pinned);
// For an image, which is compiled where no device can be asked.
void pin_assumed_macros(KernelProbe& probe);
// The names that the last function pinned, as version 0.2.0 did in every kernel.
std::vector<std::string> pinned_names(const std::string& source);
// Undoes that.
void unpin_macros(KernelProbe& probe);

}  // namespace clgauge
