// REPORT.md: a fault, in the form that a vendor's tracker wants.
#pragma once

#include "harness/repro/bug_report.hpp"

namespace clgauge {

// `confirmation` says how the reproducer fared, and `output` is what it printed.
std::string vendor_report(const BugReport& report, const std::string& environment,
                          const std::string& confirmation, const std::string& output);

}  // namespace clgauge
