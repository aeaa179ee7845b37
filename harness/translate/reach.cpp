#include "harness/translate/reach.hpp"

#include <algorithm>

#include "reference/formatting.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

// A pipe of the shell's, or a loop of links, has no real path.
fs::path real_path(const fs::path& path) {
  std::error_code failure;
  const fs::path absolute = fs::current_path() / path;
  const fs::path real = fs::weakly_canonical(absolute, failure);
  return failure ? absolute : real;
}

bool lies_in(const fs::path& file, const fs::path& folder) {
  return !std::ranges::contains(file.lexically_relative(folder), "..");
}

}  // namespace

Reach::Reach(const fs::path& kernel, const std::vector<std::string>& include_folders)
    : home_(real_path(kernel.parent_path())) {
  std::ranges::transform(include_folders, std::back_inserter(given_), real_path);
}

std::optional<std::string> Reach::refusal(const fs::path& file) const {
  const fs::path real = real_path(file);
  const auto holds_it = [&](const fs::path& folder) { return lies_in(real, folder); };
  // A kernel may have been saved in the home folder, beside .ssh.
  const auto is_hidden = [](const fs::path& part) { return part.string().starts_with('.'); };
  if (std::ranges::none_of(given_, holds_it) &&
      std::ranges::any_of(real.lexically_relative(home_), is_hidden))
    return formatted("{}, which is {}; to have it read and copied into the results, add -I {}",
                     shown_path(real),
                     holds_it(home_) ? "hidden" : "outside the kernel's folder and the -I folders",
                     shown_path(real.parent_path()));
  std::error_code ignored;
  if (fs::exists(real, ignored) && !fs::is_regular_file(real, ignored))
    return shown_path(real) + ", which is not a regular file";
  return std::nullopt;
}

std::string shown_path(const fs::path& file) {
  const fs::path real = real_path(file);
  return std::min(real.lexically_proximate(fs::current_path()).string(), real.string(),
                  [](const auto& a, const auto& b) { return a.size() < b.size(); });
}

}  // namespace clgauge
