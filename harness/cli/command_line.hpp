// The command line.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/plan/selection.hpp"

namespace clgauge {

struct CommandLine {
  std::string command;
  std::optional<std::string> help;  // if set, print this and stop
  Selection selection;
  std::optional<std::string> device;
  std::optional<std::string> out;
  double timeout = 60;
  std::size_t cores = 1;
  bool json = false;
};

// `words` leaves out the program's name. Throws UsageError.
CommandLine parse_command_line(const std::vector<std::string>& words);

}  // namespace clgauge
