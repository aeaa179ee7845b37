#include "harness/record/results_folder.hpp"

#include <ctime>
#include <iomanip>
#include <sstream>

#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/record/json.hpp"
#include "harness/record/json_parser.hpp"
#include "harness/system/files.hpp"
#include "harness/system/host.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLargestResults = std::size_t{1} << 30U;

using LatestResults = std::vector<std::map<std::string, CaseResult>>;

void replay_line(const nlohmann::json& line, RunResults& run, LatestResults& latest) {
  const nlohmann::json& number = line.at("device");
  if (!number.is_number_unsigned() || number.get<std::size_t>() >= latest.size())
    throw std::invalid_argument("there is no device " + number.dump());
  const std::size_t device = number;
  if (line.contains("case")) {
    const CaseResult result = line["case"];
    latest[device][result.id] = result;
  } else {
    run.devices[device].traces[line.at("name")] = line.at("trace");
  }
}

RunResults replay(const std::string& journal) {
  const std::vector<std::string> lines = split(journal, '\n');
  RunResults run = parse_json(lines.front());
  LatestResults latest(run.devices.size());
  for (std::size_t i = 1; i < lines.size(); ++i) {
    try {
      if (!lines[i].empty()) replay_line(parse_json(lines[i]), run, latest);
    } catch (const std::exception& error) {
      // The last line has no end if it was being written when the run stopped.
      if (i + 1 < lines.size())
        throw std::invalid_argument(formatted("line {}: {}", i + 1, error.what()));
    }
  }
  for (std::size_t device = 0; device < latest.size(); ++device) {
    std::vector<CaseResult>& cases = run.devices[device].cases;
    std::erase_if(cases,
                  [&](const CaseResult& earlier) { return latest[device].contains(earlier.id); });
    for (auto& [id, result] : latest[device]) cases.push_back(std::move(result));
  }
  run.mark_unfinished();
  return run;
}

}  // namespace

RunResults read_results(const fs::path& path) {
  const bool unfinished = fs::exists(path / kJournalFile);
  const fs::path file =
      fs::is_directory(path) ? path / (unfinished ? kJournalFile : kResultsFile) : path;
  std::string text = read_user_file(file, kLargestResults);
  // A power cut can leave zeros in the place of the last lines.
  text.erase(text.find_last_not_of('\0') + 1);
  text = clean_text(std::move(text), file);
  try {
    return unfinished ? replay(text) : parse_json(text).get<RunResults>();
  } catch (const std::exception& error) {
    throw UsageError(
        formatted("{} is not a readable results file: {:.200}", file.string(), error.what()));
  }
}

ResultsFolder::ResultsFolder(fs::path path) : path_(std::move(path)) {
  try {
    fs::create_directories(path_);
    lock_.emplace(path_);
    const fs::path trial = path_ / ".clgauge-can-write";
    write_file(trial, "");
    fs::remove(trial);
  } catch (const std::system_error& error) {
    throw UsageError(
        formatted("cannot write results to {}: {}", path_.string(), error.code().message()));
  }
}

fs::path ResultsFolder::fresh_path() {
  // The time zones of <chrono> ignore TZ.
  const std::time_t now = std::time(nullptr);
  return (std::ostringstream() << std::put_time(std::localtime(&now),
                                                "clgauge-results/%Y%m%d-%H%M%S-")
                               << process_id())
      .str();
}

bool ResultsFolder::holds_results() const {
  return fs::exists(path_ / kResultsFile) || fs::exists(path_ / kJournalFile);
}

void ResultsFolder::require_no_results(std::string_view remedy) const {
  if (holds_results())
    throw UsageError(formatted("{} already holds results; {}", path_.string(), remedy));
  for (const char* report : {kJunitFile, kPageFile}) {
    if (fs::exists(path_ / report))
      throw UsageError(formatted("{} would be overwritten; choose another --out folder",
                                 (path_ / report).string()));
  }
}

void ResultsFolder::start_journal(const RunResults& so_far) {
  write_file(path_ / kJournalFile, json_text(so_far) + "\n");
  journal_.open(path_ / kJournalFile, std::ios::binary | std::ios::app);
}

void ResultsFolder::append_line(const std::string& line) {
  if (!(journal_ << line << '\n' << std::flush)) {
    throw std::system_error(errno, std::generic_category(),
                            "cannot write " + (path_ / kJournalFile).string());
  }
}

void ResultsFolder::append(std::size_t device, const CaseResult& result) {
  append_line(json_text({{"device", device}, {"case", result}}));
}

void ResultsFolder::append(std::size_t device, const std::string& name, const Trace& trace) {
  append_line(json_text({{"device", device}, {"name", name}, {"trace", trace}}));
}

void ResultsFolder::finish(const RunResults& results) {
  write_file(path_ / kResultsFile, json_lines_text(results));
  journal_.close();
  fs::remove(path_ / kJournalFile);
}

}  // namespace clgauge
