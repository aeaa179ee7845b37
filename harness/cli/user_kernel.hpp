// The kernel that a command line names.
#pragma once

#include "harness/cli/command_line.hpp"
#include "harness/model/results.hpp"
#include "harness/translate/dialect.hpp"

namespace clgauge {

// With the -D and -I among the build options.
Preprocessing preprocessing_of(const CommandLine& line);

// Asks the selected devices for macros, under each of the options, and remembers the answers.
class DeviceCompilers {
 public:
  using OptionsFor = std::function<std::vector<std::string>(const DeviceInfo&)>;

  DeviceCompilers(const CommandLine& line, OptionsFor options_for)
      : line_(line), options_for_(std::move(options_for)) {}

  std::vector<MacroStates> operator()(const MacroQuestions& questions);
  // The last ones, for KernelProbe::device_macros.
  [[nodiscard]] const std::map<std::string, MacroStates>& answers() const { return answers_; }

 private:
  const CommandLine& line_;
  OptionsFor options_for_;
  std::optional<std::vector<DeviceInfo>> devices_;
  std::map<std::string, MacroStates> answers_;
};

// From a .cl file with its `// @` settings, or from a .json file that `translate` wrote. The
// command line's settings replace those. Prints the name of every other file that it takes. Throws
// UsageError.
KernelProbe read_user_kernel(const CommandLine& line, const AskCompilers& ask);

// The oldest dialect in which it compiles, with some device's macros. Throws UsageError with the
// compiler's message.
Dialect require_compiles(KernelProbe& probe);

}  // namespace clgauge
