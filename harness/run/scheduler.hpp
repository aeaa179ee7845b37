// Runs one device's tasks in worker processes, narrowing each crash or hang to its case.
#pragma once

#include <functional>

#include "harness/model/results.hpp"
#include "harness/model/timeouts.hpp"
#include "harness/plan/jobs.hpp"

namespace clgauge {

struct Limits {
  Timeouts timeouts;
  std::size_t cores;
  std::optional<ToolchainChoice> toolchain{};
  bool host_only = false;
  std::uint64_t device_memory = 0;  // in bytes
};

// Never called by two threads at once.
struct RunEvents {
  std::function<void(const CaseResult&)> result;
  std::function<void(const std::string& name, const Trace&)> trace;
  std::function<void(double cases)> progress;
  std::function<void(const std::string&)> note;
  // Something kept cases from being judged, and it is not a finding.
  std::function<void(const std::string&)> problem;
};

// A task gets no result only after a problem or an interrupt.
void run_tasks(const DeviceInfo& device, const std::vector<Task>& tasks,
               const InputSettings& inputs, const Limits& limits, const RunEvents& events);

}  // namespace clgauge
