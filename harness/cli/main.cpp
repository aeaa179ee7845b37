#include <iostream>
#include <sstream>

#include "harness/base/text.hpp"
#include "harness/cli/command_line.hpp"
#include "harness/system/host.hpp"
#include "harness/worker/worker.hpp"

namespace clgauge {
namespace {

ExitStatus dispatch(const std::vector<std::string>& words) {
  serve_parent_if_asked(words);
  const CommandLine line = parse_command_line(words);
  if (line.command == nullptr) {
    std::cout << line.help;
    return ExitStatus::Clean;
  }
  // A reader that goes away, as `head` does, must not cost a run its results.
  ignore_broken_pipes();
  return line.command(line);
}

int stop_with(const std::exception& error, ExitStatus status) {
  std::cerr << "clgauge: ";
  std::istringstream lines(error.what());
  for (std::string line; std::getline(lines, line);) std::cerr << printable(line) << '\n';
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
