#include "harness/system/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <random>

#include "harness/base/errors.hpp"
#include "reference/formatting.hpp"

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
        formatted("{} is larger than the limit of {} KiB", path.string(), limit >> 10U));
  }
  if (!file.eof())
    throw UsageError(formatted("cannot read {}: {}", path.string(), std::strerror(errno)));
  return text;
}

std::string clean_text(std::string bytes, const std::string& origin) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (bytes.contains('\0'))
    throw UsageError(origin + " holds zero bytes; if it is UTF-16, save it as UTF-8");
  if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
  boost::replace_all(bytes, "\r\n", "\n");
  std::ranges::replace(bytes, '\r', '\n');
  return bytes;
}

void write_file(const std::filesystem::path& path, std::string_view text) {
  // A link in a folder from someone else could lead anywhere.
  if (const auto status = std::filesystem::symlink_status(path);
      exists(status) && !is_regular_file(status))
    throw UsageError(formatted("cannot write {}: it is {}", path.string(),
                               is_symlink(status) ? "a symbolic link" : "not a regular file"));
  const std::filesystem::path partial =
      formatted("{}.{:x}.partial", path.string(), std::random_device()());
  std::ofstream file(partial, std::ios::binary | std::ios::noreplace);
  file << text;
  file.close();
  if (!file) {
    const std::error_code cause(errno, std::generic_category());
    std::error_code ignored;
    std::filesystem::remove(partial, ignored);
    throw std::system_error(cause, "cannot write " + path.string());
  }
  std::filesystem::rename(partial, path);
}

void require_replaceable(const std::filesystem::path& path, std::string_view mark,
                         std::string_view kind) {
  constexpr std::streamsize kMarkedBytes = 1024;
  if (!std::filesystem::is_regular_file(path)) return;
  std::string start(kMarkedBytes, '\0');
  start.resize(std::ifstream(path, std::ios::binary).read(start.data(), kMarkedBytes).gcount());
  if (!start.empty() && !boost::erase_all_copy(start, "\r").contains(mark))
    throw UsageError(
        formatted("{} is not {}, and would be overwritten; move it, or write elsewhere",
                  path.string(), kind));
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

FolderLock::FolderLock(const std::filesystem::path& folder)
    : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
  close(descriptor_);
  throw UsageError(folder.string() + " is in use by another run");
}

FolderLock::~FolderLock() { close(descriptor_); }

}  // namespace clgauge
