// The files that a kernel may name by itself. It may come from someone else, and what it names is
// copied into results.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace clgauge {

class Reach {
 public:
  Reach(const std::filesystem::path& kernel, const std::vector<std::string>& include_folders);

  // Why the kernel may not have this file, as the end of a sentence; nothing if it may.
  [[nodiscard]] std::optional<std::string> refusal(const std::filesystem::path& file) const;

 private:
  std::filesystem::path home_;
  std::vector<std::filesystem::path> given_;
};

// Where it really is, from the working folder unless that is the longer way.
std::string shown_path(const std::filesystem::path& file);

}  // namespace clgauge
