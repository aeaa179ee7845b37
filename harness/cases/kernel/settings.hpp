// How a kernel is to be launched, as given in options or in its `// @` comments.
#pragma once

#include <optional>

#include "harness/translate/probe.hpp"

namespace clgauge {

// `// @reveals results[0]=1 rounds toward zero`: what it shows if that output has that value.
struct BehaviourMarker {
  std::string element;
  double value;
  std::string behaviour;
};

struct KernelSettings {
  std::optional<std::string> kernel;
  std::optional<std::string> global;
  std::optional<std::string> local;
  std::vector<std::string> arguments;
  std::vector<BehaviourMarker> markers;
};

// Each throws UsageError.
KernelSettings settings_in(const std::string& source);
// They replace what the probe has; an argument replaces all earlier ones of its name.
void apply_settings(KernelProbe& probe, const KernelSettings& settings);

}  // namespace clgauge
