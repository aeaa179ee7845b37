#include "harness/repro/bundle.hpp"

#include <boost/algorithm/string/trim.hpp>
#include <fstream>

#include "harness/base/text.hpp"
#include "harness/report/summary.hpp"
#include "harness/repro/privacy.hpp"
#include "harness/repro/reproducer.hpp"
#include "harness/repro/vendor_report.hpp"
#include "harness/system/files.hpp"
#include "harness/system/host.hpp"
#include "harness/system/tool.hpp"
#include "harness/toolchain/toolchain.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// What follows the separator on the first line of a file that starts with `key`.
std::string setting_in(const char* file, std::string_view key) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(key))
      return boost::trim_copy_if(line.substr(key.size()),
                                 [](char c) { return std::string_view(" \t:=\"").contains(c); });
  }
  return "unknown";
}

std::string environment_text(const DeviceInfo& device) {
  std::string text;
  for (const auto& [label, value] : {std::pair("device", device.name),
                                     {"vendor", device.vendor},
                                     {"version", device.version},
                                     {"driver", device.driver},
                                     {"platform", device.platform + ", " + device.platform_version},
                                     {"abilities", device_abilities(device)},
                                     {"system", setting_in("/etc/os-release", "PRETTY_NAME")},
                                     {"kernel", system_name()},
                                     {"processor", setting_in("/proc/cpuinfo", "model name")}})
    text += formatted("{:13}{}\n", label, printable(value));
  return without_private_names(text + driver_variables());
}

Confirmation confirm(const fs::path& folder, const Timeouts& timeouts, std::string& output) {
  const ScratchFolder scratch;
  const std::string program = scratch.path() / "repro";
  const std::optional<ToolRun> compiled =
      run_tool({"cc", "-std=c99", "repro.c", "-o", program, "-lOpenCL", "-lm"}, folder, 300s);
  if (!compiled)
    return {false, "The reproducer was not run, because there is no C compiler (cc) here."};
  const std::optional<ToolRun> ran =
      compiled->status == 0 ? run_tool({program}, folder, timeouts.build + timeouts.launch + 10s)
                            : compiled;
  output = without_private_names(ran ? ran->output : "");
  if (compiled->status != 0)
    return {false,
            "The reproducer was not run, because it does not compile here; it needs the OpenCL "
            "headers and loader."};
  if (ran && ran->status == 1)
    return {true, "The reproducer was compiled and run, and shows the fault."};
  return {false, ran && ran->status == 0
                     ? "The reproducer ran, but did not reproduce the fault."
                     : "The reproducer could not run, so it did not reproduce the fault."};
}

void archive(const fs::path& folder) {
  const std::string name = "./" + folder.filename().string();
  const std::optional<ToolRun> tar = run_tool({"tar", "--owner=0", "--group=0", "--numeric-owner",
                                               "--sort=name", "-czf", name + ".tar.gz", name},
                                              folder.parent_path(), 600s);
  if (!tar || tar->status != 0)
    throw std::runtime_error(formatted("cannot write {}.tar.gz: {}", folder.string(),
                                       tar ? tar->output : "tar is not installed"));
}

}  // namespace

Confirmation write_bundle(const fs::path& folder, const BugReport& report,
                          const Timeouts& timeouts) {
  fs::create_directories(folder);
  const Trial& trial = report.outcome.trial;
  const std::string environment = environment_text(report.device);
  const std::optional<ImageKind> offline =
      report.toolchain ? std::optional(Toolchain::load(*report.toolchain).kind()) : std::nullopt;
  write_file(folder / "repro.c",
             without_private_paths(reproducer_source(report.device, report.candidate,
                                                     report.outcome, timeouts, offline)));
  write_file(folder / "kernel.cl", without_private_paths(report.candidate.program.source));
  write_file(folder / "build.log", without_private_names(trial.log));
  write_file(folder / "environment.txt", environment);
  if (!trial.binary.empty())
    write_file(folder / "program.bin", without_private_paths(trial.binary));
  std::string output;
  Confirmation confirmation = confirm(folder, timeouts, output);
  write_file(folder / "REPORT.md",
             without_private_paths(vendor_report(report, environment, confirmation.text, output)));
  archive(folder);
  return confirmation;
}

}  // namespace clgauge
