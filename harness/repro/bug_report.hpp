// All that is known of one fault, for its bundle.
#pragma once

#include "harness/repro/reducer.hpp"

namespace clgauge {

struct Variation {
  std::string change;
  std::string outcome;
};

struct BugReport {
  DeviceInfo device;
  CaseResult finding;
  Candidate candidate;
  TrialOutcome outcome;  // with the binary and the build log
  std::string diagnosis{};
  std::string remark{};
  std::size_t tries = 0;
  std::size_t repeats = 0;
  std::vector<Variation> variations{};
  std::vector<Variation> other_devices{};
  std::string last_good_driver{};
  std::optional<ToolchainChoice> toolchain{};
};

struct Investigation {
  const RunResults& run;
  const DeviceResults& recorded;
  const CaseResult& finding;
  const DeviceInfo& device;  // as it is installed now
  const std::vector<DeviceInfo>& installed;
  Timeouts timeouts;
};

// Nothing if the fault does not come again.
std::optional<BugReport> investigate(const Investigation& investigation);

}  // namespace clgauge
