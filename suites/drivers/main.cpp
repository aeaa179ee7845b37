// The Catch2 program whose cases run the real suites on one device.
#define CATCH_CONFIG_RUNNER

#include <algorithm>
#include <iostream>

#include "harness/base/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/record/results_folder.hpp"
#include "harness/report/summary.hpp"
#include "harness/run/inventory.hpp"
#include "harness/worker/worker.hpp"
#include "suites/catch.hpp"
#include "suites/drivers/discovery.hpp"
#include "suites/drivers/groups.hpp"

namespace clgauge::test {
namespace {

struct Settings {
  std::string device;
  std::string baseline;
  std::string results = "clgauge-results/driver-test";
  bool device_lacks_group = false;
} settings;

void run_group(const Group& group) {
  // The folder holds only this test's last results, which ctest replaces as it does its own logs.
  for (const char* name : {kResultsFile, kJournalFile, kJunitFile, kPageFile})
    std::filesystem::remove(std::filesystem::path(settings.results) / name);
  std::vector<std::string> words{"run", "--out", settings.results};
  words.insert(words.end(), group.selection.begin(), group.selection.end());
  if (!settings.device.empty()) words.insert(words.end(), {"--device", settings.device});
  if (!settings.baseline.empty()) words.insert(words.end(), {"--baseline", settings.baseline});
  const RunResults run = perform_run(parse_command_line(words));
  const auto was_expected_skip = [](const CaseResult& result) {
    return result.status == Status::Skip && !result.is_regression();
  };
  settings.device_lacks_group =
      run.problems.empty() && std::ranges::all_of(run.devices, [&](const DeviceResults& results) {
        return std::ranges::all_of(results.cases, was_expected_skip);
      });
  INFO(verdict_text(run));
  CHECK((settings.device_lacks_group || exit_status(run) == ExitStatus::Clean));
}

class GroupTest final : public Catch::ITestInvoker {
 public:
  explicit GroupTest(Group group) : group_(std::move(group)) {}
  void invoke() const override { run_group(group_); }

 private:
  Group group_;
};

TEST_CASE(kDriversLoad) {
  const Inventory inventory = take_inventory();
  for (const std::string& problem : inventory.problems) std::cout << printable(problem) << '\n';
  CHECK(inventory.problems.empty());
  CHECK_FALSE(inventory.devices.empty());
}

int run_tests(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  serve_parent_if_asked(words);
  if (words.size() >= 3 && words[0] == "--discover") {
    std::cout << ctest_script(
        {argv[0], words[1], split(words[2], ','), words.size() > 3 ? words[3] : ""});
    return 0;
  }
  // Catch2 keeps references to the names.
  static const std::vector<Group> groups = all_groups();
  for (const Group& group : groups) {
    // Hidden, so that a bare command does not start every tier.
    const Catch::AutoReg registration(own_invoker(new GroupTest(group)), CATCH_INTERNAL_LINEINFO,
                                      "", {group.name, "[.]"});
  }
  Catch::Session session;
  session.cli(
      session.cli() | CatchOption(settings.device, "text")["--device"]("the device to test") |
      CatchOption(settings.baseline, "path")["--baseline"]("a baseline, or a folder of them") |
      CatchOption(settings.results, "folder")["--results"]("where to leave the results"));
  if (session.run(argc, argv) != 0) return 1;
  return settings.device_lacks_group ? kSkipStatus : 0;
}

}  // namespace
}  // namespace clgauge::test

int main(int argc, char** argv) {
  try {
    return clgauge::test::run_tests(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
