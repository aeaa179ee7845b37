// Runs another program, such as a compiler, without a shell.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace clgauge {

struct ToolRun {
  int status;  // as a shell gives it: 128 plus the number, after a signal
  bool timed_out;
  std::string output;  // standard output and error together
};

// Nothing if the program cannot be started. It runs in `folder`. Neither it nor what it starts
// outlives the call, however this process ends.
std::optional<ToolRun> run_tool(const std::vector<std::string>& words,
                                const std::filesystem::path& folder,
                                std::chrono::duration<double> limit,
                                const std::vector<std::string>& more_environment = {});

}  // namespace clgauge
