// The kernel probes that come with clgauge.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/translate/probe.hpp"

namespace clgauge {

// The names that match a name or glob, in any letter case. Throws UsageError if there is none.
std::vector<std::string> parse_kernels(std::string_view glob);

// A generated one has translations only if the folder CLGAUGE_TRANSLATIONS holds them.
KernelProbe shipped_probe(const std::string& name);

// A probe's source if `dialect` is empty, and otherwise a translation. The build writes these.
struct ShippedText {
  std::string_view probe;
  std::string_view dialect;
  const char* text;
  const char* errors;
};
std::span<const ShippedText> shipped_texts();

}  // namespace clgauge
