// The kernel probes that come with clgauge.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/kernel/probe.hpp"

namespace clgauge {

// The names that match a name or glob, in any letter case. Throws UsageError if there is none.
std::vector<std::string> parse_kernels(std::string_view glob);

KernelProbe shipped_probe(const std::string& name);

}  // namespace clgauge
