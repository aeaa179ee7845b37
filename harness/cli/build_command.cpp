#include <iostream>

#include "harness/base/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/plan/offline.hpp"

namespace clgauge {

ExitStatus build_command(const CommandLine& line) {
  const std::optional<ToolchainChoice> choice = line.toolchain_choice();
  if (!choice || choice->name.empty() || choice->images.empty())
    throw UsageError("build needs --toolchain, and --images for the folder to fill");
  Plan plan = make_plan(line.selection);
  const Offline offline(*choice, plan, line.cases_per_image, line.dry_run);
  if (!line.dry_run)
    std::cout << "Run them with the same selection and --images "
              << printable(shell_word(choice->images)) << '\n';
  return ExitStatus::Clean;
}

}  // namespace clgauge
