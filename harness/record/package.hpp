// A probe and its translations in a file, for a machine without Clang.
#pragma once

#include <filesystem>

#include "harness/translate/probe.hpp"

namespace clgauge {

// Also reads the kernel of a `check` run's results.json. Throws UsageError.
KernelProbe read_package(const std::filesystem::path& file);
void write_package(const std::filesystem::path& file, const KernelProbe& probe);

}  // namespace clgauge
