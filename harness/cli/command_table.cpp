#include "harness/cli/command_table.hpp"

#include "harness/cli/commands.hpp"

namespace clgauge {
namespace {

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
  options.add_options()("options", text_into(line.selection.options, "TEXT"),
                        "the run's own --options, if they are not all OpenCL's");
  add_toolchain_options(options, line);
  add_timeout_option(options, line);
}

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

}  // namespace

std::span<const Command> all_commands() { return kCommands; }

}  // namespace clgauge
