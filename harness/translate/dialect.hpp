// The things besides its text that decide what a source means.
#pragma once

#include <string>
#include <vector>

#include "harness/translate/probe.hpp"
#include "reference/environment.hpp"

namespace clgauge {

struct Dialect {
  Version language = 12;
  bool doubles = true;
  bool halves = true;
  bool single_constant = false;
  bool fast_relaxed = false;
  // Misreadings, for diagnosis.
  bool unpacked = false;       // the attribute `packed` is ignored
  bool wide_literals = false;  // next to a double, a single-precision literal keeps all its bits
  MacroStates macros{};        // the compiler's own that the source depends on; if empty, Clang's

  [[nodiscard]] Dialect with(MacroStates others) const;
  [[nodiscard]] std::string name() const;
  static bool names_macros(const std::string& name) { return name.contains(' '); }
  // The dialect that stands for this one, given what the probe mentions and whether it is valid
  // OpenCL C 1.2.
  [[nodiscard]] Dialect simplest_for(const KernelProbe& probe) const;
};

// All that a device may need, but for their macros.
std::vector<Dialect> all_dialects();

// Null if the probe was not translated for it.
const Translation* find_translation(const KernelProbe& probe, const Dialect& dialect);

}  // namespace clgauge
