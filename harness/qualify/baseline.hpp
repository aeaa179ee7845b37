// A baseline: what a driver is known to do, in a text file that people review and annotate.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/model/results.hpp"

namespace clgauge {

struct Expectation {
  // A finding's status; or "ok", "fixed" (a former finding, kept for its note), "flake" or "skip".
  std::string kind;
  // How bad a `fail` was: this many of that many inputs, and by this much.
  std::optional<std::array<std::uint64_t, 2>> failed_of_checked{};
  std::optional<double> ulp{};
  std::string note{};      // after a # on its line
  std::string comments{};  // the comment lines above it
  // Its `with` lines. Without any, a finding may have any symptom.
  std::vector<PlacedSymptom> symptoms{};

  [[nodiscard]] bool has_limits() const { return failed_of_checked || ulp || !symptoms.empty(); }

  auto operator<=>(const Expectation&) const = default;
};

struct DeviceBaseline {
  std::string comments;
  std::string platform;
  std::vector<std::string> devices;  // names, or globs of them
  std::string driver;
  std::string suite;
  std::string inputs;
  std::map<std::string, Expectation> cases;
  // People's own lines, which an update leaves alone: wildcards, flakes and skips.
  std::multimap<std::string, Expectation> patterns;

  [[nodiscard]] bool names(const DeviceInfo& device) const;
};

struct Baseline {
  std::string comments;
  std::vector<DeviceBaseline> sections;
  std::string closing_comments;

  // The section that names the device; failing that, the only one of its platform.
  [[nodiscard]] std::optional<std::size_t> section_for(const DeviceInfo& device) const;
};

// Both throw UsageError.
Baseline parse_baseline(std::string_view text, const std::string& origin);
Baseline read_baseline(const std::filesystem::path& file);
std::string baseline_text(const Baseline& baseline);

// The text of an `inputs` line.
std::string inputs_text(const RerunSettings& settings);

// How a run's inputs compare with an earlier run's.
struct InputsMatch {
  bool same = false;
  bool same_but_for_samples = false;
  // If both are draws from one distribution: how many times larger the later is, and at least 1.
  std::optional<double> growth{};
};

// Of two such texts.
InputsMatch match_inputs(const std::string& earlier, const std::string& later);

}  // namespace clgauge
