// What would let a conforming compiler refuse a source that our own Clang accepts.
#pragma once

#include "harness/translate/clang.hpp"
#include "harness/translate/dialect.hpp"

namespace clgauge {

struct StrictReading {
  // Errors are breaches of the language's rules, or uses of what the device lacks.
  std::vector<Diagnostic> diagnostics;
  // Reserved names, a compiler's extensions, and functions that a linker may miss, each in words.
  std::vector<std::string> liberties;
};

// In exactly the dialect's version of the language, with only these extensions and features. Throws
// NoClang.
StrictReading read_strictly(const std::string& source, const Dialect& dialect,
                            const std::vector<std::string>& extensions);

}  // namespace clgauge
