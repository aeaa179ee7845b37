// Fits a plan to a toolchain or to prebuilt images, before any device is touched.
#pragma once

#include <expected>

#include "harness/model/results.hpp"
#include "harness/plan/packing.hpp"
#include "harness/toolchain/image_folder.hpp"

namespace clgauge {

class Offline {
 public:
  // Sets the plan's language, and builds or checks its images. Without a folder of them, programs
  // are compiled as they are needed. Throws UsageError.
  Offline(const ToolchainChoice& choice, Plan& plan, std::size_t cases_per_image,
          bool only_counts = false);

  // Gives the task its image. Returns why the device cannot run it, if it cannot.
  std::optional<std::string> prepare(Task& task, const DeviceInfo& device) const;
  [[nodiscard]] bool makes_spirv() const { return makes_spirv_; }

 private:
  // The path of a case's image, or why it has none.
  using Placement = std::expected<std::string, std::string>;

  ImageTarget target_;
  bool makes_spirv_ = false;
  std::map<std::string, Placement> placements_;  // by case id
};

}  // namespace clgauge
