// The folder in which a run leaves its results.
#pragma once

#include <filesystem>

#include "harness/record/results.hpp"

namespace clgauge {

class ResultsFolder {
 public:
  // Creates the folder, or takes an empty one. Throws UsageError if it cannot be written or is in
  // use.
  explicit ResultsFolder(std::filesystem::path path);
  ResultsFolder(const ResultsFolder&) = delete;
  ResultsFolder& operator=(const ResultsFolder&) = delete;
  ~ResultsFolder();

  // A name under clgauge-results/ that no earlier run has.
  static std::filesystem::path fresh_path();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  void write(const RunResults& results) const;

 private:
  std::filesystem::path path_;
  int lock_ = -1;
};

}  // namespace clgauge
