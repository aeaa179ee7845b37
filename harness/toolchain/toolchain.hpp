// An offline compiler, as a small TOML file describes it.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <vector>

#include "harness/model/toolchain_choice.hpp"
#include "reference/environment.hpp"

namespace clgauge {

// What a machine without the compiler must know of its images.
struct ImageTarget {
  Version language = 10;  // for -cl-std; 1.0 has no spelling, and so leaves it out
  std::vector<std::string>
      platforms{};  // parts of the names of those that load them; empty for any
};

struct Compilation {
  std::string image;  // empty if it failed
  std::string log;
};

inline constexpr std::size_t kLargestImage = std::size_t{2} << 30U;
inline constexpr std::chrono::hours kLongestCompilation{72};

class Toolchain {
 public:
  // Throws UsageError.
  static Toolchain load(const ToolchainChoice& choice);
  static bool is_shipped(const std::string& name);

  [[nodiscard]] ImageKind kind() const { return kind_of_image(image_); }
  [[nodiscard]] std::string extension() const { return image_.substr(image_.rfind('.')); }
  [[nodiscard]] const ImageTarget& target() const { return target_; }

  // These run the compiler, and throw if it is not installed.
  [[nodiscard]] std::string version() const;
  // Nothing if it has no spelling for one of the options.
  [[nodiscard]] std::optional<std::vector<std::vector<std::string>>> commands_for(
      const std::string& options) const;
  [[nodiscard]] Compilation compile(const std::string& source, const std::string& options) const;

 private:
  using Words = std::vector<std::string>;

  // The words for `option`, or nothing.
  [[nodiscard]] std::optional<Words> spelled(const std::string& option) const;

  std::string board_;
  std::vector<Words> commands_;
  std::string image_;
  std::vector<Words> version_commands_;
  std::vector<Words> help_commands_;
  std::map<std::string, Words> spellings_;
  ImageTarget target_;
  mutable std::optional<std::string> help_;

  friend class ToolchainReader;
};

// Of a case's options, those that clBuildProgram is given for an image.
std::string options_at_load(ImageKind kind, const std::string& options);

}  // namespace clgauge
