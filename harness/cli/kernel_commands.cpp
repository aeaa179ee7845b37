// The commands that take a user's kernel.

#include <iostream>

#include "harness/base/text.hpp"
#include "harness/cases/kernel/catalog.hpp"
#include "harness/cases/kernel/expression.hpp"
#include "harness/cases/kernel/generator.hpp"
#include "harness/cases/kernel/model.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/user_kernel.hpp"
#include "harness/plan/jobs.hpp"
#include "harness/plan/suite.hpp"
#include "harness/record/package.hpp"
#include "harness/report/side_by_side.hpp"
#include "harness/report/summary.hpp"
#include "harness/run/device_macros.hpp"
#include "harness/toolchain/toolchain.hpp"
#include "harness/translate/translate.hpp"
#include "reference/evaluator/stop.hpp"

namespace clgauge {
namespace {

constexpr std::uint64_t kDefaultCombinations = 16384;
constexpr std::uint64_t kMostJudgedItems = std::uint64_t{1} << 22U;

std::string words_naming_kernel(const CommandLine& line) {
  std::vector<std::string> words;
  const auto add = [&](const char* option, const std::optional<std::string>& value) {
    if (value) words.insert(words.end(), {option, shell_word(*value)});
  };
  for (const std::string& path : line.paths) words.push_back(shell_word(path));
  add("--expr", line.expression);
  for (const std::string& variable : line.variables) add("--var", variable);
  add("--kernel", line.kernel.kernel);
  add("--global", line.kernel.global);
  add("--local", line.kernel.local);
  for (const std::string& argument : line.kernel.arguments) add("--arg", argument);
  for (const std::string& folder : line.preprocessing.include_folders) add("-I", folder);
  for (const std::string& definition : line.preprocessing.definitions) add("-D", definition);
  add("--samples", line.selection.samples);
  return join(words, " ");
}

KernelProbe probe_for(const CommandLine& line, const AskCompilers& ask) {
  const std::uint64_t samples =
      line.selection.samples
          ? parse_count(*line.selection.samples, "--samples", 1, kMostJudgedItems)
          : 0;
  if (line.paths.empty() == !line.expression)
    throw UsageError("give either a .cl file or --expr; `clgauge check --help` has examples");
  if (line.expression) {
    if (!line.kernel.arguments.empty() || line.kernel.global || line.kernel.local ||
        line.kernel.kernel)
      throw UsageError("--expr takes --var, not --arg, --global, --local or --kernel");
    KernelProbe probe =
        expression_probe(definition_lines(preprocessing_of(line)), *line.expression, line.variables,
                         samples == 0 ? kDefaultCombinations : samples,
                         make_check_plan(line.selection, "expr").inputs.seed);
    if (const MacroQuestions questions = macro_questions(probe); !questions.empty()) ask(questions);
    return probe;
  }
  if (!line.variables.empty()) throw UsageError("a file takes --arg, not --var");
  KernelProbe probe = read_user_kernel(line, ask);
  if (samples != 0) probe.judged_items = samples;
  return probe;
}

// With the macros that each case's compiler really has.
KernelProbe probe_for_devices(const CommandLine& line) {
  const std::optional<ToolchainChoice> offline = line.toolchain_choice();
  if (offline && !offline->images.empty()) {
    KernelProbe probe = probe_for(line, all_assumed_macros);
    pin_assumed_macros(probe);
    return probe;
  }
  DeviceCompilers compilers(line, [&](const DeviceInfo& device) {
    Plan plan = make_check_plan(line.selection, "");
    if (offline) plan.language = Toolchain::load(*offline).target().language;
    std::vector<std::string> options;
    options.reserve(plan.cases.size());
    for (const Case& what : plan.cases)
      options.push_back(task_for(what, plan, device.capabilities).options);
    return options;
  });
  KernelProbe probe = probe_for(line, std::ref(compilers));
  probe.device_macros = compilers.answers();
  return probe;
}

// Finds the user's mistakes before any work starts.
void name_and_validate(KernelProbe& probe) {
  try {
    const Dialect dialect = require_compiles(probe);
    probe.name = probe.kernel = KernelModel::of(probe, dialect, {}, 0).program.signature.name;
  } catch (const evaluator::Stop& stop) {
    throw UsageError(stop.what());
  }
}

ExitStatus translate_generated(const std::string& range, const std::filesystem::path& folder) {
  const std::vector<std::string> names = generated_names(range);
  std::filesystem::create_directories(folder);
  for (const std::string& name : names) {
    KernelProbe probe = shipped_probe(name);
    translate_for_all_devices(probe);
    write_package(folder / (name + ".json"), probe);
  }
  std::cout << "Wrote " << counted(names.size(), "kernel")
            << "; to run them without Clang, set CLGAUGE_TRANSLATIONS to that folder.\n";
  return ExitStatus::Clean;
}

}  // namespace

ExitStatus check_command(const CommandLine& line) {
  KernelProbe probe = probe_for_devices(line);
  name_and_validate(probe);
  const auto translate_for_devices = [&](Plan& plan, const std::vector<DeviceResults>& devices) {
    for (const DeviceResults& results : devices) {
      const Capabilities& device = results.device.capabilities;
      for (const Case& what : plan.cases) {
        const std::string options = task_for(what, plan, device).options;
        translate_where_possible(probe, device, options,
                                 recorded_macros(probe, results.device, options));
      }
    }
    plan.user_kernel = std::make_shared<const KernelProbe>(probe);
  };
  const CheckSteps steps{words_naming_kernel(line), translate_for_devices,
                         [](const RunResults& run) { print_side_by_side(std::cout, run); }};
  Plan plan = make_check_plan(line.selection, probe.name);
  if (line.selection.flags.empty() && plan.cases.size() > 1)
    probe.unasked_flags = plan.cases.back().flags;
  plan.user_kernel = std::make_shared<const KernelProbe>(probe);
  CommandLine as_run = line;
  as_run.selection.suite = "check";
  return exit_status(perform_run(as_run, plan, steps));
}

ExitStatus translate_command(const CommandLine& line) {
  const std::filesystem::path out = line.out.value();
  if (line.paths[0].starts_with(kGeneratedPrefix) && !std::filesystem::exists(line.paths[0]))
    return translate_generated(line.paths[0], out);
  if (lowercase(out.extension().string()) != ".json")
    throw UsageError("--out must end in .json, which is how `check` knows a translated kernel");
  KernelProbe probe = read_user_kernel(line, all_assumed_macros);
  require_compiles(probe);
  translate_for_all_devices(probe, macro_questions(probe));
  write_package(std::filesystem::weakly_canonical(out), probe);
  std::cout
      << "Wrote " << printable(out.string())
      << "; `clgauge check` takes it in the place of the .cl file, and then needs no Clang.\n";
  return ExitStatus::Clean;
}

}  // namespace clgauge
