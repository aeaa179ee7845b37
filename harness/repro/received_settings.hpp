// Results may come from anyone, so they cannot choose what a compiler does on this machine.
#pragma once

#include "harness/model/toolchain_choice.hpp"

namespace clgauge {

// Both throw UsageError, which says how the user can vouch for the setting.

// A toolchain file holds commands to run.
void require_shipped(const ToolchainChoice& recorded);
// Options other than OpenCL's can write files and load plug-ins.
void require_harmless(const std::string& options);

}  // namespace clgauge
