// Each command's name, options and help.
#pragma once

#include <span>

#include "harness/cli/selection_options.hpp"

namespace clgauge {

struct Command {
  std::string_view name;
  std::string_view paths;  // a word for each; "..." allows more, and brackets none
  std::string_view summary;
  ExitStatus (*perform)(const CommandLine&);
  void (*add_options)(po::options_description&, CommandLine&);
  std::string_view examples;
};

std::span<const Command> all_commands();

}  // namespace clgauge
