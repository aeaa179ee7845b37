// How programs reach a device when its driver does not compile them.
#pragma once

#include <cstdint>
#include <string>

#include "harness/device/device.hpp"

namespace clgauge {

struct ToolchainChoice {
  std::string name;  // of a shipped description, or a file's path; empty if there are only images
  std::string board{};
  std::string images{};  // a folder
};

inline constexpr std::size_t kCasesPerImage = 32;

inline ImageKind kind_of_image(std::string_view file_name) {
  return file_name.ends_with(".spv") ? ImageKind::Spirv : ImageKind::Binary;
}

}  // namespace clgauge
