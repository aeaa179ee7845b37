// What each command does.
#pragma once

#include "harness/cli/command_line.hpp"
#include "harness/errors.hpp"

namespace clgauge {

ExitStatus devices_command(const CommandLine& line);
ExitStatus list_command(const CommandLine& line);
ExitStatus run_command(const CommandLine& line);

}  // namespace clgauge
