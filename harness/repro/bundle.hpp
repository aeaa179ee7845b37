// A fault's folder and its .tar.gz.
#pragma once

#include <filesystem>

#include "harness/repro/bug_report.hpp"

namespace clgauge {

struct Confirmation {
  bool reproduced;
  std::string text;  // a sentence
};

// Compiles and runs the reproducer too.
Confirmation write_bundle(const std::filesystem::path& folder, const BugReport& report,
                          const Timeouts& timeouts);

}  // namespace clgauge
