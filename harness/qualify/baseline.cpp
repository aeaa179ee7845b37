#include "harness/qualify/baseline.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/judge/tally.hpp"
#include "harness/plan/case_names.hpp"
#include "harness/plan/selection.hpp"
#include "harness/plan/suite.hpp"
#include "harness/qualify/braces.hpp"
#include "harness/qualify/symptom_limits.hpp"
#include "harness/system/files.hpp"
#include "harness/system/host.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kLargestBaseline = std::size_t{64} << 20U;
// Each is tried on every case.
constexpr std::size_t kMostWildcards = 10000;
// Each is tried on every symptom of its case.
constexpr std::size_t kMostSymptoms = 4096;
// Each case of a line gets a copy.
constexpr std::size_t kMostBytesOfNotes = std::size_t{1} << 30U;
// Format 2 adds `with` lines.
constexpr std::array<std::string_view, 2> kFormats{"1", "2"};

const std::vector<std::string> kKinds{"fail",    "suspect", "invalid", "error", "crash",
                                      "timeout", "flake",   "skip",    "fixed", "ok"};

void read_measure(Expectation& expectation, const std::string& word) {
  const std::vector<std::string> sides = split(word, '=');
  const std::vector<std::string> counts = split(sides.back(), '/');
  if (sides.size() == 2 && sides[0] == "failed" && counts.size() == 2) {
    expectation.failed_of_checked = {parse_count(counts[0], "failed", 0, UINT64_MAX),
                                     parse_count(counts[1], "failed", 0, UINT64_MAX)};
  } else if (sides.size() == 2 && sides[0] == "ulp" && parse_real(sides[1]) >= 0) {
    expectation.ulp = parse_real(sides[1]);
  } else {
    throw UsageError(
        formatted("'{:.40}' is neither failed=N/M nor ulp=X; start a note with #", word));
  }
}

void add_notes(Expectation& to, const Expectation& from) {
  if (!to.note.contains(from.note)) to.note += (to.note.empty() ? "" : "; ") + from.note;
  if (!to.comments.contains(from.comments)) to.comments += from.comments;
}

class BaselineReader {
 public:
  void read_line(const std::string& line) {
    if (line.empty()) return;
    if (line.front() == '#') {
      comments_ += line + '\n';
      return;
    }
    const std::size_t gap = std::min(line.find_first_of(" \t"), line.size());
    const std::string keyword = lowercase(line.substr(0, gap));
    const std::string rest = trimmed(line.substr(gap));
    if (!has_format_) return read_format(keyword, rest);
    if (keyword == "with") return read_symptoms(rest);
    last_findings_.clear();
    if (keyword == "platform") baseline_.sections.emplace_back();
    if (baseline_.sections.empty()) throw UsageError("a `platform` line must come first");
    if (std::ranges::contains(kKinds, keyword)) return read_entry(keyword, rest);
    read_header(keyword, rest);
  }

  Baseline finish() {
    if (!has_format_) throw UsageError("it is empty");
    baseline_.closing_comments = comments_;
    return std::move(baseline_);
  }

 private:
  void read_format(const std::string& keyword, const std::string& version) {
    if (keyword != "format")
      throw UsageError("a baseline is UTF-8 text that starts with `format 1` or `format 2`");
    if (!std::ranges::contains(kFormats, version))
      throw UsageError(formatted("format {:.40} needs a newer clgauge", version));
    has_format_ = true;
    baseline_.comments = std::exchange(comments_, "");
  }

  void read_header(const std::string& keyword, const std::string& value) {
    DeviceBaseline& section = baseline_.sections.back();
    section.comments += std::exchange(comments_, "");
    const std::map<std::string, std::string*> fields{{"platform", &section.platform},
                                                     {"driver", &section.driver},
                                                     {"suite", &section.suite},
                                                     {"inputs", &section.inputs}};
    if (keyword == "device") {
      section.devices.push_back(value);
    } else if (const auto field = fields.find(keyword); field != fields.end()) {
      *field->second = value;
    } else {
      throw UsageError(
          formatted("unknown keyword '{:.40}'; {}", keyword, suggestion(keyword, kKinds)));
    }
  }

  Expectation notes_of(const std::string& rest) {
    const std::size_t hash = rest.find('#');
    return {.kind = "",
            .note = hash == std::string::npos ? "" : trimmed(rest.substr(hash + 1)),
            .comments = std::exchange(comments_, "")};
  }

  void read_symptoms(const std::string& rest) {
    if (last_findings_.empty())
      throw UsageError("a `with` line belongs below a `fail` or `suspect` line");
    const Expectation notes = notes_of(rest);
    const std::vector<PlacedSymptom> symptoms = parse_symptoms(rest.substr(0, rest.find('#')));
    const std::size_t size_of_each = sizeof(PlacedSymptom) + rest.find(':');
    count_copies(last_findings_.size() *
                 (rest.size() + notes.comments.size() + symptoms.size() * size_of_each));
    for (Expectation* finding : last_findings_) {
      add_notes(*finding, notes);
      finding->symptoms.insert(finding->symptoms.end(), symptoms.begin(), symptoms.end());
      if (finding->symptoms.size() > kMostSymptoms)
        throw UsageError("a finding has more than 4,096 places");
    }
  }

  void read_entry(const std::string& kind, const std::string& rest) {
    const std::size_t hash = std::min(rest.find('#'), rest.size());
    Expectation expectation = notes_of(rest);
    expectation.kind = kind;
    std::istringstream words(lowercase(rest.substr(0, hash)));
    std::string pattern;
    words >> pattern;
    if (!is_glob(pattern) && !pattern.contains('/'))
      throw UsageError("a case id or a pattern of them must follow " + kind);
    for (std::string word; words >> word;) read_measure(expectation, word);

    const std::vector<std::string> ids = expand_braces(pattern);
    count_towards_limits(ids, expectation);
    DeviceBaseline& section = baseline_.sections.back();
    const bool has_symptoms = kind == "fail" || kind == "suspect";
    if (is_glob(pattern) || kind == "flake" || kind == "skip") {
      Expectation& added = section.patterns.emplace(pattern, expectation)->second;
      if (has_symptoms) last_findings_.push_back(&added);
      return;
    }
    if (ids.front().contains(','))
      throw UsageError("a comma belongs inside braces, as in {cos,sin}");
    for (const std::string& id : ids) {
      // A line that someone added outranks the long `ok` line that also holds the case.
      const auto [entry, is_new] = section.cases.emplace(id, expectation);
      if (has_symptoms) last_findings_.push_back(&entry->second);
      if (is_new) continue;
      if (kind != "ok" && entry->second.kind != "ok") throw UsageError(id + " is listed twice");
      const Expectation other =
          kind == "ok" ? expectation : std::exchange(entry->second, expectation);
      add_notes(entry->second, other);
    }
  }

  void count_towards_limits(const std::vector<std::string>& ids, const Expectation& expectation) {
    check_case_count(cases_ += ids.size());
    wildcards_ += std::ranges::count_if(ids, is_glob);
    count_copies(ids.size() * (expectation.note.size() + expectation.comments.size()));
    if (wildcards_ > kMostWildcards)
      throw UsageError("the file stands for more than 10,000 patterns with wildcards");
  }

  void count_copies(std::size_t bytes) {
    bytes_of_notes_ += bytes;
    if (bytes_of_notes_ > kMostBytesOfNotes)
      throw UsageError(
          "its notes and symptoms, counted once for each case, are past the limit of 1 GiB");
  }

  Baseline baseline_;
  std::vector<Expectation*> last_findings_;  // those of the line that a `with` line adds to
  std::string comments_;
  bool has_format_ = false;
  std::size_t cases_ = 0;
  std::size_t wildcards_ = 0;
  std::size_t bytes_of_notes_ = 0;
};

std::string entry_line(const std::string& pattern, const Expectation& expectation) {
  std::string line = formatted("{:8}{}", expectation.kind, pattern);
  if (const auto& counts = expectation.failed_of_checked)
    line += formatted(" failed={}/{}", (*counts)[0], (*counts)[1]);
  if (expectation.ulp) line += " ulp=" + decimal_text(*expectation.ulp);
  if (!expectation.note.empty()) line += "  # " + expectation.note;
  for (const std::string& text : symptom_texts(expectation.symptoms)) line += "\n  with " + text;
  return line + '\n';
}

std::string entries_text(const DeviceBaseline& section) {
  std::map<Expectation, std::vector<std::string>> alike;
  for (const auto& [id, expectation] : section.cases) alike[expectation].push_back(id);
  std::multimap<std::string, Expectation> findings = section.patterns;
  std::multimap<std::string, Expectation> passes;
  for (const auto& [expectation, ids] : alike) {
    // Sorted by function, unless a line would otherwise be repeated for many of them.
    const bool across_functions = !expectation.ulp;
    for (const std::string& pattern : fold_into_braces(ids, across_functions)) {
      (expectation.kind == "ok" ? passes : findings).emplace(pattern, expectation);
    }
  }
  std::string text;
  std::string last_comments;
  for (const auto* lines : {&findings, &passes}) {
    text += lines->empty() ? "" : "\n";
    for (const auto& [pattern, expectation] : *lines) {
      if (std::exchange(last_comments, expectation.comments) != expectation.comments)
        text += expectation.comments;
      text += entry_line(pattern, expectation);
    }
  }
  return text;
}

}  // namespace

bool DeviceBaseline::names(const DeviceInfo& device) const {
  const std::string name = printable(device.name);
  return platform == printable(device.platform) &&
         std::ranges::any_of(devices, [&](const std::string& glob) {
           return glob == name || matches_glob(glob, name);
         });
}

std::optional<std::size_t> Baseline::section_for(const DeviceInfo& device) const {
  auto found = std::ranges::find_if(
      sections, [&](const DeviceBaseline& section) { return section.names(device); });
  // A new version of a driver often renames its device.
  const std::string platform = printable(device.platform);
  if (found == sections.end() &&
      std::ranges::count(sections, platform, &DeviceBaseline::platform) == 1) {
    found = std::ranges::find(sections, platform, &DeviceBaseline::platform);
  }
  return found == sections.end() ? std::nullopt
                                 : std::optional<std::size_t>(found - sections.begin());
}

Baseline parse_baseline(std::string_view text, const std::string& origin) {
  std::istringstream lines(clean_text(std::string(text), origin));
  BaselineReader reader;
  std::size_t number = 0;
  try {
    for (std::string line; ++number, std::getline(lines, line);) reader.read_line(trimmed(line));
    return reader.finish();
  } catch (const UsageError& error) {
    throw UsageError(formatted("{}:{}: {}", origin, number, error.what()));
  }
}

Baseline read_baseline(const std::filesystem::path& file) {
  return parse_baseline(read_user_file(file, kLargestBaseline), file);
}

std::string baseline_text(const Baseline& baseline) {
  std::string text = formatted("{}format {}\n", baseline.comments, kFormats.back());
  for (const DeviceBaseline& section : baseline.sections) {
    text += formatted("\n{}platform {}\n", section.comments, section.platform);
    for (const std::string& device : section.devices) text += formatted("device   {}\n", device);
    text += formatted("driver   {}\nsuite    {}\ninputs   {}\n{}", section.driver, section.suite,
                      section.inputs, entries_text(section));
  }
  return text + baseline.closing_comments;
}

std::string inputs_text(const RerunSettings& settings) {
  return printable(
      formatted("samples={} seed={}{}{}{}", settings.samples, settings.seed,
                settings.range.empty() ? "" : " range=", settings.range,
                settings.search > 0 ? " search=" + decimal_text(settings.search) : ""));
}

InputsMatch match_inputs(const std::string& earlier, const std::string& later) {
  InputsMatch match{.same = earlier == later};
  const std::vector<std::string> before = words_of(earlier);
  const std::vector<std::string> after = words_of(later);
  if (before.size() < 2 || after.size() < 2 ||
      !std::ranges::equal(before | std::views::drop(2), after | std::views::drop(2)))
    return match;
  match.same_but_for_samples = before[1] == after[1];
  const auto samples = [](const std::string& word) { return parse_real(split(word, '=').back()); };
  // Later samples have no place.
  const double mapped = std::min<double>(samples(before[0]), kFullySampledInputs);
  if (mapped > 0) match.growth = std::max(1.0, samples(after[0]) / mapped);
  return match;
}

}  // namespace clgauge
