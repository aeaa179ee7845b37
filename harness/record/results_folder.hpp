// The folder in which a run leaves its results. While the run lasts they are in a journal, a line
// per case, so that any interruption loses only the work in flight.
#pragma once

#include <filesystem>
#include <fstream>

#include "harness/model/results.hpp"
#include "harness/system/files.hpp"

namespace clgauge {

inline constexpr const char* kResultsFile = "results.json";
inline constexpr const char* kJournalFile = "journal.jsonl";
inline constexpr const char* kJunitFile = "junit.xml";
inline constexpr const char* kPageFile = "report.html";

// From a folder, finished or not, or from a results.json. Throws UsageError.
RunResults read_results(const std::filesystem::path& path);

class ResultsFolder {
 public:
  // Creates the folder if need be, and keeps other runs out of it. Throws UsageError.
  explicit ResultsFolder(std::filesystem::path path);

  // A name under clgauge-results/ that no earlier run has.
  static std::filesystem::path fresh_path();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] bool holds_results() const;
  // Throws UsageError if it does, ending with `remedy`, or if it holds someone else's reports.
  void require_no_results(std::string_view remedy) const;

  void start_journal(const RunResults& so_far);
  // A later result for a case replaces an earlier one.
  void append(std::size_t device, const CaseResult& result);
  void append(std::size_t device, const std::string& name, const Trace& trace);
  // Writes results.json, which takes the journal's place.
  void finish(const RunResults& results);

 private:
  void append_line(const std::string& line);

  std::filesystem::path path_;
  std::optional<FolderLock> lock_;
  std::ofstream journal_;
};

}  // namespace clgauge
