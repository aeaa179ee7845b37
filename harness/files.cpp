#include "harness/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "harness/errors.hpp"

namespace clgauge {

std::string read_user_file(const std::filesystem::path& path, std::size_t limit) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (std::string block(std::size_t{1} << 16U, '\0'); file && text.size() <= limit;) {
    file.read(block.data(), std::ssize(block));
    text.append(block, 0, static_cast<std::size_t>(file.gcount()));
  }
  if (text.size() > limit) {
    throw UsageError(
        fmt::format("{} is larger than the limit of {} KiB", path.string(), limit >> 10U));
  }
  if (!file.eof())
    throw UsageError(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  return text;
}

std::string clean_text(std::string bytes, const std::string& origin) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (bytes.find('\0') != std::string::npos)
    throw UsageError(origin + " holds zero bytes; if it is UTF-16, save it as UTF-8");
  if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
  boost::replace_all(bytes, "\r\n", "\n");
  std::ranges::replace(bytes, '\r', '\n');
  return bytes;
}

void write_file(const std::filesystem::path& path, std::string_view text) {
  // Renaming would put a file in the place of a link, a pipe or a device.
  if (std::filesystem::is_other(path))
    throw UsageError(fmt::format("cannot write {}: it is not a regular file", path.string()));
  const std::filesystem::path target = std::filesystem::weakly_canonical(path);
  const std::filesystem::path partial = target.string() + ".partial";
  std::ofstream file(partial, std::ios::binary);
  file << text;
  file.close();
  if (!file) {
    const std::error_code cause(errno, std::generic_category());
    std::error_code ignored;
    std::filesystem::remove(partial, ignored);
    throw std::system_error(cause, "cannot write " + path.string());
  }
  std::filesystem::rename(partial, target);
}

ScratchFolder::ScratchFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "clgauge-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot create " + pattern);
  }
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace clgauge
