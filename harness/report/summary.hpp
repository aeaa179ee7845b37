// The text that ends a run, and its exit status.
#pragma once

#include <ostream>

#include "harness/errors.hpp"
#include "harness/record/results.hpp"

namespace clgauge {

// One line, such as "cpu-haswell (Portable Computing Language, driver 3.1)".
std::string device_title(const DeviceInfo& device);
// What it supports, in words.
std::string device_abilities(const DeviceInfo& device);

void print_device_summary(std::ostream& out, const RerunSettings& settings,
                          const DeviceResults& results);
void print_verdict(std::ostream& out, const RunResults& run);

ExitStatus exit_status(const RunResults& run);

}  // namespace clgauge
