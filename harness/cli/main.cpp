#include <csignal>
#include <iostream>

#include "harness/cli/commands.hpp"
#include "harness/isolate/child_process.hpp"
#include "harness/isolate/worker.hpp"
#include "harness/text.hpp"

namespace clgauge {
namespace {

ExitStatus dispatch(const std::vector<std::string>& words) {
  if (words.size() == 2 && words[0] == kWorkerCommand) serve_parent(words[1]);
  const CommandLine line = parse_command_line(words);
  if (line.help) {
    std::cout << *line.help;
    return ExitStatus::Clean;
  }
  if (line.command == "devices") return devices_command(line);
  if (line.command == "list") return list_command(line);
  // A reader that goes away, as `head` does, must not cost the run its results.
  std::signal(SIGPIPE, SIG_IGN);
  return run_command(line);
}

int stop_with(const std::exception& error, ExitStatus status) {
  std::cerr << "clgauge: " << printable(error.what()) << '\n';
  return static_cast<int>(status);
}

}  // namespace
}  // namespace clgauge

int main(int argc, char** argv) {
  using namespace clgauge;
  try {
    return static_cast<int>(dispatch({argv + 1, argv + argc}));
  } catch (const UsageError& error) {
    return stop_with(error, ExitStatus::BadUsage);
  } catch (const std::exception& error) {
    return stop_with(error, ExitStatus::CouldNotRun);
  }
}
