// Whole files in and out.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clgauge {

// Throws UsageError if it cannot be read or holds more than `limit` bytes.
std::string read_user_file(const std::filesystem::path& path, std::size_t limit);

// Without a byte-order mark, and with every line ending in \n. Throws UsageError, naming `origin`,
// if these bytes are not text.
std::string clean_text(std::string bytes, const std::string& origin);

// Replaces the file only once all of `text` is written, so that a failure loses nothing. Throws
// UsageError at a link; a caller resolves one that the user named.
void write_file(const std::filesystem::path& path, std::string_view text);

// Throws UsageError if there is a file that lacks `mark` in its first KiB, and so is not of the
// `kind` that clgauge is about to write.
void require_replaceable(const std::filesystem::path& path, std::string_view mark,
                         std::string_view kind);

// A new private folder that goes when this does.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// Keeps other processes from locking the folder while this lasts.
class FolderLock {
 public:
  // Throws UsageError if another has locked it.
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

}  // namespace clgauge
