#include "harness/cli/command_line.hpp"

#include <sstream>

#include "harness/base/text.hpp"
#include "harness/cli/command_table.hpp"

namespace clgauge {
namespace {

constexpr std::string_view kExitStatuses =
    "Exit status: 0 no finding; 1 findings; 2 bad usage or input; 3 could not do the job.\n";

std::string general_help() {
  std::string text =
      "clgauge checks the arithmetic of OpenCL drivers against MPFR.\n\nUsage: clgauge COMMAND "
      "[OPTIONS]\n\n";
  for (const Command& command : all_commands())
    text += formatted("  {:11}{}\n", command.name, command.summary);
  return text + formatted(
                    "\n`clgauge COMMAND --help` gives a command's options and examples, and "
                    "`clgauge --version` the version.\n{}",
                    kExitStatuses);
}

std::string help_for(const Command& command, const po::options_description& options) {
  std::ostringstream text;
  text << command.summary << ".\n\nUsage: clgauge " << command.name << command.paths
       << " [OPTIONS]\n\n"
       << options << "\nExamples:\n"
       << command.examples << '\n'
       << kExitStatuses;
  return text.str();
}

// -I and -D, which compilers have taught everyone, are the only short options.
std::vector<std::string> with_long_options(const std::vector<std::string>& words) {
  std::vector<std::string> spelled;
  for (const std::string& word : words) {
    const bool is_value =
        !spelled.empty() && (spelled.back() == "--options" || spelled.back() == "--expr");
    if (is_value || !(word.starts_with("-I") || word.starts_with("-D"))) {
      spelled.push_back(word);
      continue;
    }
    spelled.emplace_back(word[1] == 'I' ? "--include" : "--define");
    if (word.size() > 2) spelled.push_back(word.substr(2));
  }
  return spelled;
}

// Returns the words that belong to no option.
std::vector<std::string> parse_options(const std::vector<std::string>& words,
                                       const po::options_description& options) {
  // With no short options, a value such as -cl-mad-enable or -1:1 needs no equals sign.
  constexpr int kStyle = po::command_line_style::allow_long |
                         po::command_line_style::long_allow_adjacent |
                         po::command_line_style::long_allow_next;
  try {
    const po::parsed_options parsed =
        po::command_line_parser(with_long_options(words)).options(options).style(kStyle).run();
    po::variables_map values;
    po::store(parsed, values);
    po::notify(values);
    return po::collect_unrecognized(parsed.options, po::include_positional);
  } catch (const po::unknown_option& error) {
    std::vector<std::string> known;
    for (const auto& option : options.options()) known.push_back("--" + option->long_name());
    throw UsageError(formatted("{}; {}", error.what(), suggestion(error.get_option_name(), known)));
  } catch (const po::error& error) {
    throw UsageError(error.what());
  }
}

void check_paths(const Command& command, const std::vector<std::string>& paths) {
  const auto wanted = static_cast<std::size_t>(std::ranges::count(command.paths, ' '));
  if (wanted == 0 && !paths.empty()) {
    throw UsageError(formatted(
        "unexpected argument '{}'; lists take commas, as in --function cos,exp", paths.front()));
  }
  const auto optional = static_cast<std::size_t>(std::ranges::count(command.paths, '['));
  if (paths.size() + optional < wanted ||
      (paths.size() > wanted && !command.paths.ends_with("..."))) {
    throw UsageError(formatted("usage: clgauge {}{} [OPTIONS]", command.name, command.paths));
  }
}

const Command& find_command(const std::string& name) {
  std::vector<std::string> known;
  for (const Command& command : all_commands()) {
    if (command.name == name) return command;
    known.emplace_back(command.name);
  }
  throw UsageError(formatted("unknown command '{}'; {}", name, suggestion(name, known)));
}

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h"; }

}  // namespace

std::optional<ToolchainChoice> CommandLine::toolchain_choice() const {
  ToolchainChoice choice = offline;
  if (choice.name.empty() && choice.images.empty()) {
    if (!choice.board.empty()) throw UsageError("--board needs --toolchain");
    return std::nullopt;
  }
  // An image for a board takes hours, so it is always kept.
  if (!choice.board.empty() && choice.images.empty()) choice.images = "clgauge-images";
  return choice;
}

CommandLine parse_command_line(const std::vector<std::string>& words) {
  if (words.empty()) throw UsageError("no command given; try `clgauge run`, or `clgauge --help`");
  CommandLine line;
  if (words.front() == "help" && words.size() > 1 && words[1] != "help")
    return parse_command_line({words[1], "--help"});
  if (asks_for_help(words.front()) || words.front() == "help") line.help = general_help();
  if (words.front() == "--version") line.help = "clgauge " CLGAUGE_VERSION "\n";
  if (!line.help.empty()) return line;

  const Command& command = find_command(words.front());
  po::options_description options("Options", 100, 70);
  if (command.add_options != nullptr) command.add_options(options, line);
  options.add_options()("help", "print this help");
  if (std::ranges::any_of(words, asks_for_help)) {
    line.help = help_for(command, options);
    return line;
  }
  line.paths = parse_options({words.begin() + 1, words.end()}, options);
  check_paths(command, line.paths);

  line.command = command.perform;
  return line;
}

}  // namespace clgauge
