#include "harness/cli/command_line.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <boost/program_options.hpp>
#include <sstream>

#include "harness/errors.hpp"
#include "harness/text.hpp"

namespace clgauge {
namespace {

namespace po = boost::program_options;

struct Command {
  std::string_view name;
  std::string_view summary;
  std::string_view examples;
};

constexpr auto kCommands = std::to_array<Command>({
    {"devices", "List the OpenCL devices, and any driver that does not load",
     "  clgauge devices\n"},
    {"list", "Print the ids of the selected cases",
     "  clgauge list --suite nightly --function cos\n"},
    {"run", "Run the selected cases and judge their results",
     "  clgauge run\n"
     "  clgauge run --device nvidia --suite exhaustive --function cos,exp --type float\n"
     "  clgauge run --function pow --options '-cl-mad-enable -cl-std=CL1.2'\n"},
});

constexpr std::string_view kExitStatuses =
    "Exit status: 0 no finding; 1 findings; 2 bad usage or input; 3 could not do the job.\n";

std::string general_help() {
  std::string text =
      "clgauge checks the arithmetic of OpenCL drivers against MPFR.\n\nUsage: clgauge COMMAND "
      "[OPTIONS]\n\n";
  for (const Command& command : kCommands)
    text += fmt::format("  {:10}{}\n", command.name, command.summary);
  return text +
         fmt::format("\n`clgauge COMMAND --help` lists a command's options.\n{}", kExitStatuses);
}

auto* text_into(std::optional<std::string>& target, const char* placeholder) {
  return po::value<std::string>()
      ->value_name(placeholder)
      ->notifier([&target](const std::string& text) { target = text; });
}

// Names separated by commas, in an option that may be repeated.
auto* list_into(std::vector<std::string>& target, const char* placeholder) {
  return po::value<std::vector<std::string>>()
      ->value_name(placeholder)
      ->notifier([&target](const std::vector<std::string>& lists) {
        for (const std::string& list : lists)
          std::ranges::move(split(list, ','), std::back_inserter(target));
      });
}

void add_selection_options(po::options_description& options, CommandLine& line) {
  Selection& selection = line.selection;
  // clang-format off
  options.add_options()
      ("device", text_into(line.device, "TEXT"), "an index from `devices`, or part of a platform, vendor or device name (default: all)")
      ("suite", po::value(&selection.suite)->value_name("NAME"), "smoke (default), nightly, exhaustive, or a suite file")
      ("function", list_into(selection.functions, "LIST"), "such as cos,exp or 'native_*'")
      ("type", list_into(selection.types, "LIST"), "of float, double, half")
      ("width", list_into(selection.widths, "LIST"), "of 1, 2, 3, 4, 8, 16")
      ("flags", list_into(selection.flags, "LIST"), "of default, fast-relaxed, unsafe-math, finite-math, mad-enable, no-signed-zeros, denorms-zero, correctly-rounded, single-constant, opt-disable, no-std; a+b combines them")
      ("options", text_into(selection.options, "TEXT"), "build options, passed exactly as typed; they are the flag set `custom`")
      ("case", list_into(selection.cases, "GLOB"), "case ids, or globs of them")
      ("samples", text_into(selection.samples, "N"), "random inputs per case, such as 100000 or 2^32")
      ("range", text_into(selection.range, "LO:HI"), "keep floating arguments within this range");
  // clang-format on
}

std::size_t available_cores() {
  cpu_set_t cores;
  sched_getaffinity(0, sizeof cores, &cores);
  return static_cast<std::size_t>(CPU_COUNT(&cores));
}

void add_run_options(po::options_description& options, CommandLine& line) {
  line.cores = available_cores();
  const auto set_cores = [&line](const std::string& text) {
    line.cores = parse_count(text, "--jobs", 1, 1024);
  };
  // clang-format off
  options.add_options()
      ("out", text_into(line.out, "DIR"), "folder for the results (default: a new one under clgauge-results/)")
      ("timeout", po::value(&line.timeout)->value_name("SECONDS"), "limit for each build or launch (default: 60)")
      ("seed", text_into(line.selection.seed, "N"), "chooses the random inputs (default: 0)")
      ("jobs", po::value<std::string>()->value_name("N")->notifier(set_cores), "processor cores to use (default: all)");
  // clang-format on
}

void parse_options(const std::vector<std::string>& words, const po::options_description& options,
                   po::variables_map& values) {
  // With no short options, a value such as -cl-mad-enable or -1:1 needs no equals sign.
  constexpr int kStyle = po::command_line_style::allow_long |
                         po::command_line_style::long_allow_adjacent |
                         po::command_line_style::long_allow_next;
  try {
    const po::parsed_options parsed =
        po::command_line_parser(words).options(options).style(kStyle).run();
    for (const std::string& stray :
         po::collect_unrecognized(parsed.options, po::include_positional)) {
      throw UsageError(fmt::format(
          "unexpected argument '{}'; lists take commas, as in --function cos,exp", stray));
    }
    po::store(parsed, values);
    po::notify(values);
  } catch (const po::unknown_option& error) {
    std::vector<std::string> known;
    for (const auto& option : options.options()) known.push_back("--" + option->long_name());
    throw UsageError(
        fmt::format("{}; {}", error.what(), suggestion(error.get_option_name(), known)));
  } catch (const po::error& error) {
    throw UsageError(error.what());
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

}  // namespace

CommandLine parse_command_line(const std::vector<std::string>& words) {
  if (words.empty()) throw UsageError("no command given; try `clgauge run`, or `clgauge --help`");
  CommandLine line;
  line.command = words.front();
  if (line.command == "--help" || line.command == "-h" || line.command == "help")
    line.help = general_help();
  if (line.command == "--version") line.help = "clgauge " CLGAUGE_VERSION "\n";
  if (line.help) return line;

  const Command& command = find_command(line.command);
  po::options_description options("Options", 100, 70);
  if (command.name == "devices")
    options.add_options()("json", po::bool_switch(&line.json), "print JSON");
  if (command.name == "list" || command.name == "run") add_selection_options(options, line);
  if (command.name == "run") add_run_options(options, line);
  options.add_options()("help", "print this help");

  std::vector<std::string> rest(words.begin() + 1, words.end());
  if (rest.size() == 1 && rest.front() == "-h") rest.front() = "--help";
  po::variables_map values;
  parse_options(rest, options, values);
  if (!(line.timeout > 0 && line.timeout <= 1e6))
    throw UsageError("--timeout must be above 0 and at most 1000000 seconds");
  if (values.count("help") != 0) {
    std::ostringstream text;
    text << command.summary << ".\n\n"
         << options << "\nExamples:\n"
         << command.examples << '\n'
         << kExitStatuses;
    line.help = text.str();
  }
  return line;
}

}  // namespace clgauge
