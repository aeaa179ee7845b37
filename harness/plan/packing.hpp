// Divides cases among images, since an image for a board takes hours and a chip is finite.
#pragma once

#include "harness/plan/jobs.hpp"
#include "harness/toolchain/image_folder.hpp"

namespace clgauge {

// The probe that tells whether --fpc and --fp-relaxed took effect.
inline constexpr const char* kFlagProbe = "fpga-flags";

// Nothing for a case whose kernels depend on its results, and so cannot be built ahead.
std::optional<std::string> source_ahead(const Task& task);

std::vector<PackedImage> pack_images(const std::vector<Task>& tasks, std::size_t cases_per_image);

}  // namespace clgauge
