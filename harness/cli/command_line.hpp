// The command line.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/base/errors.hpp"
#include "harness/cases/kernel/settings.hpp"
#include "harness/model/timeouts.hpp"
#include "harness/model/toolchain_choice.hpp"
#include "harness/plan/selection.hpp"
#include "harness/translate/source_file.hpp"

namespace clgauge {

struct CommandLine {
  ExitStatus (*command)(const CommandLine&) = nullptr;  // if null, print `help` and stop
  std::string help;
  std::vector<std::string> paths;
  Selection selection;
  std::optional<std::string> device;
  std::optional<std::string> old_device;
  std::optional<std::string> out;
  std::optional<std::string> baseline;
  std::optional<std::string> shard;
  KernelSettings kernel;
  Preprocessing preprocessing;
  std::optional<std::string> expression;
  std::vector<std::string> variables;
  std::optional<std::string> host;
  std::optional<std::string> host_abi;
  std::vector<std::string> pairs;
  Timeouts timeouts;
  std::size_t cores = 1;
  bool host_only = false;
  bool resume = false;
  bool json = false;
  bool all = false;
  ToolchainChoice offline;
  std::size_t cases_per_image = kCasesPerImage;
  bool dry_run = false;

  // Nothing if the driver is to compile. Throws UsageError.
  [[nodiscard]] std::optional<ToolchainChoice> toolchain_choice() const;
};

// `words` leaves out the program's name. Throws UsageError.
CommandLine parse_command_line(const std::vector<std::string>& words);

}  // namespace clgauge
