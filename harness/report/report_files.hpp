// The reports that stand beside results.json.
#pragma once

#include <filesystem>

#include "harness/model/results.hpp"

namespace clgauge {

std::string junit_xml(const RunResults& run);
std::string html_page(const RunResults& run);

// Writes junit.xml and report.html.
void write_reports(const std::filesystem::path& folder, const RunResults& run);

}  // namespace clgauge
