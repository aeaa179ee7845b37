// The text that ends a run, and its exit status.
#pragma once

#include <filesystem>
#include <ostream>

#include "harness/base/errors.hpp"
#include "harness/report/faults.hpp"

namespace clgauge {

// One line, such as "cpu-haswell (Portable Computing Language, driver 3.1)".
std::string device_title(const DeviceInfo& device);
// What it supports, in words.
std::string device_abilities(const DeviceInfo& device);

// How many cases have each status, and how many faults that makes.
std::string counts_text(const DeviceResults& results);
// The whole run, in a sentence.
std::string verdict_text(const RunResults& run);

void print_fault(std::ostream& out, const std::string& prefix, const Fault& fault,
                 const RerunSettings& settings, const DeviceInfo& device);
// A line per fault; a line per reason.
void print_briefly(std::ostream& out, std::string_view label, const std::vector<Fault>& faults);
void print_reasons(std::ostream& out, std::string_view label,
                   const std::vector<const CaseResult*>& cases);

void print_device_summary(std::ostream& out, const RerunSettings& settings,
                          const DeviceResults& results);
void print_verdict(std::ostream& out, const RunResults& run, const std::filesystem::path& folder);

ExitStatus exit_status(const RunResults& run);

}  // namespace clgauge
