#include "harness/cli/selection_options.hpp"

#include "harness/base/text.hpp"
#include "harness/system/host.hpp"

namespace clgauge {
namespace {

// Names separated by commas, in an option that may be repeated.
auto* list_into(std::vector<std::string>& target, const char* placeholder) {
  return po::value<std::vector<std::string>>()
      ->value_name(placeholder)
      ->notifier([&target](const std::vector<std::string>& lists) {
        for (const std::string& list : lists)
          std::ranges::move(split(list, ','), std::back_inserter(target));
      });
}

}  // namespace

po::typed_value<std::string>* text_into(std::optional<std::string>& target,
                                        const char* placeholder) {
  return po::value<std::string>()
      ->value_name(placeholder)
      ->notifier([&target](const std::string& text) { target = text; });
}

void add_target_options(po::options_description& options, CommandLine& line) {
  Selection& selection = line.selection;
  // clang-format off
  options.add_options()
      ("device", text_into(line.device, "TEXT"), "an index from `devices`, or part of a platform, vendor or device name (default: all)")
      ("flags", list_into(selection.flags, "LIST"), "of default, fast-relaxed, unsafe-math, finite-math, mad-enable, no-signed-zeros, denorms-zero, correctly-rounded, single-constant, opt-disable, fpc, fp-relaxed, no-std; a+b combines them")
      ("options", text_into(selection.options, "TEXT"), "build options, passed exactly as typed; they are the flag set `custom`");
  // clang-format on
}

void add_selection_options(po::options_description& options, CommandLine& line) {
  add_target_options(options, line);
  Selection& selection = line.selection;
  // clang-format off
  options.add_options()
      ("suite", po::value(&selection.suite)->value_name("NAME"), "smoke (default), nightly, exhaustive, fpga, or a suite file")
      ("function", list_into(selection.functions, "LIST"), "such as cos,exp or 'native_*'")
      ("family", list_into(selection.families, "LIST"), "of operators, math, half-and-native, common, geometric, relational, integer, conversion, constants")
      ("type", list_into(selection.types, "LIST"), "of float, double, half, char, uchar, short, ushort, int, uint, long, ulong")
      ("width", list_into(selection.widths, "LIST"), "of 1, 2, 3, 4, 8, 16")
      ("kernel", list_into(selection.kernels, "LIST"), "whole-kernel probes, such as dct or '*'")
      ("case", list_into(selection.cases, "GLOB"), "case ids, or globs of them")
      ("samples", text_into(selection.samples, "N"), "random inputs per case, such as 100000 or 2^32")
      ("range", text_into(selection.range, "LO:HI"), "keep floating arguments within this range");
  // clang-format on
}

void add_toolchain_options(po::options_description& options, CommandLine& line) {
  const auto set_limit = [&line](const std::string& text) {
    line.cases_per_image = parse_count(text, "--cases-per-image", 1, 100000);
  };
  // clang-format off
  options.add_options()
      ("toolchain", po::value(&line.offline.name)->value_name("NAME"), "compile offline with aoc, intel-emulator, spirv, or a description's file")
      ("board", po::value(&line.offline.board)->value_name("NAME"), "the FPGA board to compile for (default: the emulator)")
      ("images", po::value(&line.offline.images)->value_name("DIR"), "the folder of prebuilt images")
      ("cases-per-image", po::value<std::string>()->value_name("N")->notifier(set_limit), "how many cases fit on the chip (default: 32)");
  // clang-format on
}

void add_timeout_option(po::options_description& options, CommandLine& line) {
  const auto set_timeouts = [&line](double seconds) {
    if (!(seconds > 0 && seconds <= 1e6))
      throw UsageError("--timeout must be above 0 and at most 1000000 seconds");
    line.timeouts = {Seconds(seconds), Seconds(seconds)};
  };
  options.add_options()("timeout",
                        po::value<double>()->value_name("SECONDS")->notifier(set_timeouts),
                        "limit for each build or launch (default: 120 to build, 20 to launch)");
}

void add_execution_options(po::options_description& options, CommandLine& line) {
  add_toolchain_options(options, line);
  add_timeout_option(options, line);
  line.cores = available_cores();
  const auto set_cores = [&line](const std::string& text) {
    line.cores = parse_count(text, "--jobs", 1, 1024);
  };
  // clang-format off
  options.add_options()
      ("out", text_into(line.out, "DIR"), "folder for the results (default: a new one under clgauge-results/)")
      ("seed", text_into(line.selection.seed, "N"), "chooses the random inputs (default: 0)")
      ("jobs", po::value<std::string>()->value_name("N")->notifier(set_cores), "processor cores to use (default: all)");
  // clang-format on
}

void add_run_options(po::options_description& options, CommandLine& line) {
  add_selection_options(options, line);
  add_execution_options(options, line);
  // clang-format off
  options.add_options()
      ("generate", text_into(line.selection.generate, "SECONDS"), "then run further generated kernels for this long")
      ("search", text_into(line.selection.search, "SECONDS"), "also search this long for each case's largest error")
      ("search-from", text_into(line.selection.search_from, "DIR"), "start the search from the worst inputs of this earlier run")
      ("baseline", text_into(line.baseline, "FILE"), "count only what this baseline does not know; or a folder of baselines")
      ("host-only", po::bool_switch(&line.host_only), "read every result back, and let the device do no part of the judging")
      ("resume", po::bool_switch(&line.resume), "continue the run in the --out folder, if there is one")
      ("shard", text_into(line.shard, "I/N"), "run only part I of N, for `merge` to join");
  // clang-format on
}

}  // namespace clgauge
