// A folder of compiled images, and the list of what is in each.
#pragma once

#include <filesystem>
#include <ostream>

#include "harness/model/task.hpp"
#include "harness/toolchain/toolchain.hpp"

namespace clgauge {

struct PackedImage {
  std::string options;
  std::string source{};
  std::vector<std::string> parts{};  // a fingerprint of each case's own source
};

struct StoredImage {
  std::string recipe;  // a fingerprint of the source, the commands and the compiler's version
  std::string options;
  std::vector<std::string> parts;
  std::string file;      // empty if the compiler refused the options
  std::string contents;  // a fingerprint of the file, or else the refusal
};

class ImageFolder {
 public:
  // It need not exist yet. Throws UsageError.
  explicit ImageFolder(std::filesystem::path path);

  [[nodiscard]] bool is_empty() const { return images_.empty(); }
  [[nodiscard]] const ImageTarget& target() const { return target_; }
  [[nodiscard]] const std::string& board() const { return board_; }

  // Says how many images are needed, and compiles those that the folder lacks unless `only_counts`.
  // Throws, with the log, once the others are done, if one does not compile.
  void build(const ToolchainChoice& choice, const std::vector<PackedImage>& wanted,
             bool only_counts, std::ostream& out);

  // Throws UsageError if the case has no image, or only one that is stale or damaged.
  const StoredImage& image_for(const Task& task, const std::string& source);
  [[nodiscard]] std::filesystem::path path_of(const StoredImage& image) const {
    return std::filesystem::absolute(path_ / image.file);
  }

 private:
  [[nodiscard]] bool is_intact(const StoredImage& image) const;
  void compile(const Toolchain& toolchain, const PackedImage& wanted, const std::string& recipe);
  void save() const;

  std::filesystem::path path_;
  std::string compiler_;
  std::string board_;
  ImageTarget target_;
  std::vector<StoredImage> images_;  // by this compiler, for this board; the newest last
  std::vector<StoredImage> others_;  // kept, since each took hours
  std::map<std::string, bool> intact_;
};

}  // namespace clgauge
