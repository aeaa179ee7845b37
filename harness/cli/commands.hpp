// What each command does.
#pragma once

#include "harness/cli/command_line.hpp"
#include "harness/errors.hpp"
#include "harness/record/results.hpp"

namespace clgauge {

ExitStatus devices_command(const CommandLine& line);
ExitStatus list_command(const CommandLine& line);
ExitStatus run_command(const CommandLine& line);
ExitStatus report_command(const CommandLine& line);
ExitStatus baseline_command(const CommandLine& line);
ExitStatus compare_command(const CommandLine& line);
ExitStatus merge_command(const CommandLine& line);

// All of `run`, for a caller that wants the results. Its program must serve as the worker too.
RunResults perform_run(const CommandLine& line);

}  // namespace clgauge
