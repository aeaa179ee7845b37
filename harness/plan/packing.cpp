#include "harness/plan/packing.hpp"

#include <algorithm>
#include <map>

#include "harness/base/embedded.hpp"
#include "harness/base/text.hpp"
#include "harness/cases/kernel/catalog.hpp"
#include "harness/cases/kernel/generator.hpp"
#include "harness/cases/sweep/sweep_source.hpp"

namespace clgauge {
namespace {

bool is_shipped_probe(const Task& task) {
  return task.what.kind == CaseKind::Kernel && !task.what.kernel.starts_with(kGeneratedPrefix);
}

void add_case(PackedImage& image, const Task& task, const std::string& source) {
  if (std::ranges::contains(image.parts, fingerprint(source))) return;
  image.parts.push_back(fingerprint(source));
  image.source += source;
  // One probe's pragma must not reach the next.
  if (source.contains("FP_CONTRACT")) image.source += "#pragma OPENCL FP_CONTRACT DEFAULT\n";
  const std::string_view macros = embedded_file("kernels/cl/ilogb_macros.cl");
  if (!task.what.is_whole_kernel() && task.what.function->uses_ilogb_macros &&
      !image.source.contains(macros))
    image.source += macros;
}

PackedImage new_image(const std::string& options) {
  PackedImage image{options};
  if (const Task probe{Case::of_kernel(CaseKind::Kernel, kFlagProbe, ""), options};
      BuildOptions::parse(options).has_fpga_flag())
    add_case(image, probe, source_ahead(probe).value());
  return image;
}

}  // namespace

std::optional<std::string> source_ahead(const Task& task) {
  if (task.what.is_whole_kernel())
    return task.user_kernel ? task.user_kernel->source : shipped_probe(task.what.kernel).source;
  return task.what.is_swept() ? std::optional(sweep_source(task.what)) : std::nullopt;
}

std::vector<PackedImage> pack_images(const std::vector<Task>& tasks, std::size_t cases_per_image) {
  std::vector<PackedImage> images;
  // By options, and by whether it is for half, which few compilers have: its position and its
  // cases.
  std::map<std::pair<std::string, bool>, std::array<std::size_t, 2>> open;
  for (const Task& task : tasks) {
    const std::optional<std::string> source = source_ahead(task);
    if (!source) continue;
    if (task.what.is_whole_kernel() && !is_shipped_probe(task)) {
      add_case(images.emplace_back(new_image(task.options)), task, *source);
      continue;
    }
    auto& [position, cases] = open[{task.options, task.what.type == &kHalf}];
    if (cases++ % cases_per_image == 0) {
      position = images.size();
      images.push_back(new_image(task.options));
    }
    add_case(images[position], task, *source);
  }
  return images;
}

}  // namespace clgauge
