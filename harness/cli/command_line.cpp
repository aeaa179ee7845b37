#include "harness/cli/command_line.hpp"

#include <fmt/core.h>

#include <sstream>

#include "harness/cli/commands.hpp"
#include "harness/cli/selection_options.hpp"
#include "harness/text.hpp"

namespace clgauge {
namespace {

constexpr std::string_view kExitStatuses =
    "Exit status: 0 no finding; 1 findings; 2 bad usage or input; 3 could not do the job.\n";

void add_devices_options(po::options_description& options, CommandLine& line) {
  options.add_options()("json", po::bool_switch(&line.json), "print JSON");
}

void add_baseline_options(po::options_description& options, CommandLine& line) {
  options.add_options()("out", text_into(line.out, "FILE")->required(),
                        "the baseline to write or update");
  options.add_options()("device", text_into(line.device, "TEXT"), "only this device of the run");
}

void add_compare_options(po::options_description& options, CommandLine& line) {
  options.add_options()("device", text_into(line.device, "TEXT"), "only this device");
  options.add_options()("old-device", text_into(line.old_device, "TEXT"),
                        "the device of the old run, if it is another");
  options.add_options()("all", po::bool_switch(&line.all), "list every drift");
}

void add_merge_options(po::options_description& options, CommandLine& line) {
  options.add_options()("out", text_into(line.out, "DIR")->required(),
                        "folder for the merged results");
}

auto* each_into(std::vector<std::string>& target, const char* placeholder) {
  return po::value(&target)->value_name(placeholder);
}

// clang-format off
void add_preprocessing_options(po::options_description& options, CommandLine& line) {
  options.add_options()
      ("include", each_into(line.preprocessing.include_folders, "DIR"), "or -I: a folder to search for includes")
      ("define", each_into(line.preprocessing.definitions, "N=V"), "or -D: a macro to define");
}

void add_kernel_options(po::options_description& options, CommandLine& line) {
  options.add_options()
      ("kernel", text_into(line.kernel.kernel, "NAME"), "which kernel, if the file has several")
      ("global", text_into(line.kernel.global, "X[,Y,Z]"), "the global size")
      ("local", text_into(line.kernel.local, "X[,Y,Z]"), "the work-group size (default: up to 32 work-items)")
      ("arg", each_into(line.kernel.arguments, "SPEC"), "N=VALUES, x[256]=VALUES or x[256].field=VALUES, where VALUES is a number, {1,2,3}, range(LO,HI), uniform(LO,HI), sweep, file(PATH), out or local");
  add_preprocessing_options(options, line);
}

void add_check_options(po::options_description& options, CommandLine& line) {
  add_kernel_options(options, line);
  options.add_options()
      ("expr", text_into(line.expression, "TEXT"), "an expression to check, in the place of a file")
      ("var", each_into(line.variables, "SPEC"), "one of its variables: 'TYPE NAME=VALUES'")
      ("samples", text_into(line.selection.samples, "N"), "work-items to judge (default: about ten seconds' worth), or combinations of variables (default: 16384)");
  add_target_options(options, line);
  add_execution_options(options, line);
}

void add_layout_options(po::options_description& options, CommandLine& line) {
  options.add_options()
      ("host", text_into(line.host, "FILE"), "a C or C++ header with the host's structs")
      ("pair", each_into(line.pairs, "HOST=KERNEL"), "two structs that should match (default: those of the same name)")
      ("host-abi", text_into(line.host_abi, "NAME"), "native (default), or msvc for 64-bit Visual Studio")
      ("device", text_into(line.device, "TEXT"), "only this device")
      ("options", text_into(line.selection.options, "TEXT"), "build options");
  add_preprocessing_options(options, line);
}
// clang-format on

void add_translate_options(po::options_description& options, CommandLine& line) {
  options.add_options()("out", text_into(line.out, "FILE.json")->required(), "the file to write");
  add_kernel_options(options, line);
}

void add_build_options(po::options_description& options, CommandLine& line) {
  add_toolchain_options(options, line);
  options.add_options()("out", po::value(&line.offline.images)->value_name("DIR"),
                        "the same as --images");
  options.add_options()("dry-run", po::bool_switch(&line.dry_run),
                        "only say how many images are needed");
  add_selection_options(options, line);
}

void add_repro_options(po::options_description& options, CommandLine& line) {
  options.add_options()("out", text_into(line.out, "DIR")->required(),
                        "a new folder for the bundle, or for one bundle per fault");
  options.add_options()("device", text_into(line.device, "TEXT"), "only this device of the run");
  options.add_options()("baseline", text_into(line.baseline, "FILE"),
                        "a baseline that may know the last good version");
  add_toolchain_options(options, line);
  add_timeout_option(options, line);
}

struct Command {
  std::string_view name;
  std::string_view paths;  // a word for each; "..." allows more, and brackets none
  std::string_view summary;
  ExitStatus (*perform)(const CommandLine&);
  void (*add_options)(po::options_description&, CommandLine&);
  std::string_view examples;
};

constexpr auto kCommands = std::to_array<Command>({
    {"devices", "", "List the OpenCL devices, and any driver that does not load", devices_command,
     add_devices_options, "  clgauge devices\n"},
    {"list", "", "Print the ids of the selected cases", list_command, add_selection_options,
     "  clgauge list --suite nightly --function cos\n"},
    {"run", "", "Run the selected cases and judge their results", run_command, add_run_options,
     "  clgauge run\n"
     "  clgauge run --device nvidia --suite exhaustive --function cos,exp --type float\n"
     "  clgauge run --function pow --options '-cl-mad-enable -cl-std=CL1.2'\n"
     "  clgauge run --suite nightly --baseline known.txt --out tonight --resume\n"},
    {"check", " [FILE.cl]", "Judge your own kernel or expression on every device", check_command,
     add_check_options,
     "  clgauge check dct.cl --global 256 --arg N=256 --arg 'x[256]=uniform(-1,1)' --arg "
     "'y[256]=out'\n"
     "  clgauge check --expr 'cos(x)' --var 'float x={0,1,2}' --flags default,fast-relaxed\n"
     "Without --flags it builds as applications do: no-std and fast-relaxed+no-std.\n"},
    {"layout", " FILE.cl", "Compare struct layouts on the devices and the host", layout_command,
     add_layout_options,
     "  clgauge layout kernel.cl --host types.h --pair HostPoint=Point --host-abi msvc\n"},
    {"translate", " FILE.cl", "Prepare a kernel for `check` on a machine without Clang",
     translate_command, add_translate_options,
     "  clgauge translate dct.cl -D N=256 --out dct.json\n"
     "  clgauge translate generated-1..100 --out translations\n"},
    {"repro", " DIR [CASE]", "Turn findings into vendor bug reports with reproducers",
     repro_command, add_repro_options,
     "  clgauge repro tonight builtin/cos/float4/default --out cos-bug\n"
     "  clgauge repro tonight --out bugs\n"},
    {"build", "", "Compile images ahead, for an FPGA board", build_command, add_build_options,
     "  clgauge build --suite fpga --toolchain aoc --board de5net_a7 --images images\n"
     "  clgauge run --suite fpga --images images\n"},
    {"baseline", " DIR", "Write or update a file of a run's known findings", baseline_command,
     add_baseline_options, "  clgauge baseline tonight --out known.txt\n"},
    {"compare", " OLD_DIR NEW_DIR", "Show what is new, fixed or has drifted between two runs",
     compare_command, add_compare_options,
     "  clgauge compare last-night tonight\n"
     "  clgauge compare tonight tonight --old-device pocl --device nvidia\n"},
    {"merge", " DIR...", "Join the shards of a run", merge_command, add_merge_options,
     "  clgauge merge shard-1 shard-2 --out tonight\n"},
    {"report", " DIR", "Print a run's summary, and rebuild its HTML and JUnit reports",
     report_command, nullptr, "  clgauge report tonight\n"},
});

std::string general_help() {
  std::string text =
      "clgauge checks the arithmetic of OpenCL drivers against MPFR.\n\nUsage: clgauge COMMAND "
      "[OPTIONS]\n\n";
  for (const Command& command : kCommands)
    text += fmt::format("  {:11}{}\n", command.name, command.summary);
  return text + fmt::format(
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
    throw UsageError(
        fmt::format("{}; {}", error.what(), suggestion(error.get_option_name(), known)));
  } catch (const po::error& error) {
    throw UsageError(error.what());
  }
}

void check_paths(const Command& command, const std::vector<std::string>& paths) {
  const auto wanted = static_cast<std::size_t>(std::ranges::count(command.paths, ' '));
  if (wanted == 0 && !paths.empty()) {
    throw UsageError(fmt::format(
        "unexpected argument '{}'; lists take commas, as in --function cos,exp", paths.front()));
  }
  const auto optional = static_cast<std::size_t>(std::ranges::count(command.paths, '['));
  if (paths.size() + optional < wanted ||
      (paths.size() > wanted && !command.paths.ends_with("..."))) {
    throw UsageError(fmt::format("usage: clgauge {}{} [OPTIONS]", command.name, command.paths));
  }
}

const Command& find_command(const std::string& name) {
  std::vector<std::string> known;
  for (const Command& command : kCommands) {
    if (command.name == name) return command;
    known.emplace_back(command.name);
  }
  throw UsageError(fmt::format("unknown command '{}'; {}", name, suggestion(name, known)));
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
