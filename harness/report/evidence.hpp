// One case's result in words.
#pragma once

#include <vector>

#include "harness/model/results.hpp"

namespace clgauge {

// A hex float in decimal, or in both; anything else as it is.
std::string in_decimal(const std::string& value);
std::string with_decimal(const std::string& value);

// What the largest error of a searched case is worth.
std::string search_text(const CaseResult& result);

// What goes before its status, such as "new "; nothing without a baseline.
std::string standing_prefix(const CaseResult& result);

// A shell command that runs this case again on the same inputs.
std::string rerun_command(const RerunSettings& settings, const DeviceInfo& device,
                          const CaseResult& result);

// One of the results, and what the stricter reading expects.
std::string example_text(const DisputedResults& disputed);

// Label and text, a line each: the evidence for a finding.
std::vector<std::pair<std::string, std::string>> evidence(const CaseResult& result);

}  // namespace clgauge
