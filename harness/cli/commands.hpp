// What each command does.
#pragma once

#include <functional>

#include "harness/base/errors.hpp"
#include "harness/cli/command_line.hpp"
#include "harness/model/results.hpp"

namespace clgauge {

ExitStatus devices_command(const CommandLine& line);
ExitStatus list_command(const CommandLine& line);
ExitStatus run_command(const CommandLine& line);
ExitStatus check_command(const CommandLine& line);
ExitStatus layout_command(const CommandLine& line);
ExitStatus translate_command(const CommandLine& line);
ExitStatus build_command(const CommandLine& line);
ExitStatus repro_command(const CommandLine& line);
ExitStatus report_command(const CommandLine& line);
ExitStatus baseline_command(const CommandLine& line);
ExitStatus compare_command(const CommandLine& line);
ExitStatus merge_command(const CommandLine& line);

// All of `run`, for a caller that wants the results. Its program must serve as the worker too.
RunResults perform_run(const CommandLine& line);

// What `check` adds to a run.
struct CheckSteps {
  std::string words;  // that name the kernel and its arguments
  std::function<void(Plan&, const std::vector<DeviceResults>&)> before_running;
  std::function<void(const RunResults&)> before_verdict;
};
RunResults perform_run(const CommandLine& line, Plan plan, const std::optional<CheckSteps>& check);

}  // namespace clgauge
