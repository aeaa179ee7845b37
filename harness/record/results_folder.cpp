#include "harness/record/results_folder.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <sys/file.h>
#include <unistd.h>

#include "harness/errors.hpp"
#include "harness/files.hpp"
#include "harness/record/json.hpp"

namespace clgauge {

namespace fs = std::filesystem;

ResultsFolder::ResultsFolder(fs::path path) : path_(std::move(path)) {
  try {
    fs::create_directories(path_);
    lock_ = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
    if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      throw UsageError(path_.string() + " is in use by another run");
    }
    if (fs::exists(path_ / "results.json")) {
      throw UsageError(path_.string() + " already holds results; choose another --out folder");
    }
    write_file(path_ / "results.json", "");
    fs::remove(path_ / "results.json");
  } catch (const std::system_error& error) {
    throw UsageError(
        fmt::format("cannot write results to {}: {}", path_.string(), error.code().message()));
  }
}

ResultsFolder::~ResultsFolder() { close(lock_); }

fs::path ResultsFolder::fresh_path() {
  return fmt::format("clgauge-results/{:%Y%m%d-%H%M%S}-{}", fmt::localtime(std::time(nullptr)),
                     getpid());
}

void ResultsFolder::write(const RunResults& results) const {
  write_file(path_ / "results.json", json_text(results, 1) + "\n");
}

}  // namespace clgauge
