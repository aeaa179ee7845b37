#include "harness/plan/offline.hpp"

#include <algorithm>
#include <iostream>

#include "harness/base/embedded.hpp"
#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"

namespace clgauge {
namespace {

// So that a broken installation is not taken for a driver that rejects everything.
void require_working(const Toolchain& toolchain) {
  const Compilation trivial =
      toolchain.compile(std::string(embedded_file("kernels/cl/ilogb_macros.cl")), "");
  if (trivial.image.empty())
    throw std::runtime_error("the toolchain cannot compile the simplest kernel:\n" +
                             trimmed(trivial.log));
}

}  // namespace

Offline::Offline(const ToolchainChoice& choice, Plan& plan, std::size_t cases_per_image,
                 bool only_counts) {
  if (choice.images.empty()) {
    const Toolchain toolchain = Toolchain::load(choice);
    require_working(toolchain);
    target_ = toolchain.target();
    makes_spirv_ = toolchain.kind() == ImageKind::Spirv;
    plan.language = target_.language;
    return;
  }
  ImageFolder folder(choice.images);
  if (choice.name.empty() && folder.is_empty())
    throw UsageError(choice.images + " holds no images; `clgauge build` makes them");
  if (choice.name.empty() && !choice.board.empty() && choice.board != folder.board())
    throw UsageError(formatted("the images in {} are for the board '{}', not '{}'", choice.images,
                               folder.board(), choice.board));
  target_ = choice.name.empty() ? folder.target() : Toolchain::load(choice).target();
  plan.language = target_.language;
  std::vector<Task> tasks;
  tasks.reserve(plan.cases.size());
  for (const Case& what : plan.cases) tasks.push_back(task_for(what, plan, {}));
  if (!choice.name.empty())
    folder.build(choice, pack_images(tasks, cases_per_image), only_counts, std::cout);
  for (const Task& task : only_counts ? std::vector<Task>{} : tasks) {
    const std::optional<std::string> source = source_ahead(task);
    Placement& placement = placements_[task.what.id()] =
        std::unexpected("its kernels depend on its results, so they cannot be in a prebuilt image");
    if (!source) continue;
    const StoredImage& image = folder.image_for(task, *source);
    makes_spirv_ |= kind_of_image(image.file) == ImageKind::Spirv;
    placement = image.file.empty() ? std::unexpected(image.contents)
                                   : Placement(folder.path_of(image).string());
  }
}

std::optional<std::string> Offline::prepare(Task& task, const DeviceInfo& device) const {
  const auto is_named = [&](const std::string& part) {
    return lowercase(device.platform).contains(lowercase(part));
  };
  if (!target_.platforms.empty() && std::ranges::none_of(target_.platforms, is_named))
    return formatted("the toolchain's images are for a platform named {}",
                     join(target_.platforms, " or "));
  // An offline compiler cannot know what the device lacks.
  if (const Admission duty = admission(device.capabilities, BuildOptions::parse(task.options));
      duty.duty == Admission::Duty::MustRefuse)
    return duty.reason;
  if (placements_.empty()) return std::nullopt;
  const auto placement = placements_.find(task.what.id());
  if (placement == placements_.end()) return "it has no prebuilt image";
  if (!placement->second) return placement->second.error();
  task.image = *placement->second;
  return std::nullopt;
}

}  // namespace clgauge
