#include "harness/run/device_macros.hpp"

#include <boost/algorithm/string.hpp>

#include "harness/base/embedded.hpp"
#include "harness/base/text.hpp"
#include "harness/run/supervised_worker.hpp"

namespace clgauge {
namespace {

TestProgram macro_query(const MacroQuestions& questions, const std::string& options) {
  const std::size_t room = 4096 + 128 * questions.size();
  std::string lines;
  for (const auto& [name, needs_value] : questions) {
    lines += formatted("#ifdef {}\n\"+\"{}\n#endif\n\"\\n\"\n", name.substr(0, name.find('(')),
                       needs_value ? formatted(" CLGAUGE_VALUE({})", name) : "");
  }
  std::string source(embedded_file("kernels/cl/templates/macros.cl"));
  boost::replace_first(source, "$ROOM", std::to_string(room));
  boost::replace_first(source, "$QUESTIONS", lines);
  return {source, "clgauge_macros", options, {{}, {{.size = room}}}};
}

// Any value but an integer could be in the driver's own language.
std::string macro_state(const std::string& answer) {
  if (answer.empty()) return std::string(kUndefinedMacro);
  std::string value = answer.size() > 3 ? answer.substr(2, answer.size() - 3) : "";
  std::vector<std::string> numbers;
  boost::split(numbers, value, boost::is_any_of(" ()+-*/%<>=!|&^~?:"));
  std::erase(numbers, "");
  const auto is_integer = [](const std::string& word) {
    return boost::is_digit()(word[0]) &&
           boost::all(word, boost::is_xdigit() || boost::is_any_of("xXuUlL"));
  };
  if (numbers.empty() || !std::ranges::all_of(numbers, is_integer))
    return std::string(kDefinedMacro);
  return value;
}

}  // namespace

std::optional<MacroStates> ask_for_macros(const DeviceInfo& device, const std::string& options,
                                          const MacroQuestions& questions, const Limits& limits) {
  Trial trial;
  try {
    SupervisedWorker worker;
    worker.open(device, limits.toolchain);
    trial = worker.run_trial({macro_query(questions, options), false}, limits.timeouts);
  } catch (const std::runtime_error&) {
    // The run itself will meet that too, and report it.
    return std::nullopt;
  }
  if (trial.ending != Trial::Ending::Ran) return std::nullopt;
  const auto& bytes = trial.readback.buffers.at(0);
  const std::string text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  const std::vector<std::string> answers = split(text.substr(0, text.find('\0')), '\n');
  if (answers.size() != questions.size() + 1 || !answers.back().empty()) return std::nullopt;
  MacroStates macros;
  for (const auto& question : questions) {
    const std::string& answer = answers[macros.size()];
    if (!answer.empty() && !answer.starts_with('+')) return std::nullopt;
    macros[question.first] = macro_state(answer);
  }
  return macros;
}

}  // namespace clgauge
