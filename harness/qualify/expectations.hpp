// Holds a run's results against a baseline, and updates a baseline from them.
#pragma once

#include "harness/qualify/baseline.hpp"

namespace clgauge {

// The baseline of one device, ready for looking cases up.
class Expectations {
 public:
  Expectations(DeviceBaseline section, const RerunSettings& settings);

  // The note of a `skip` line that holds the case, if there is one.
  [[nodiscard]] std::optional<std::string> asks_to_skip(const std::string& id) const;
  // Sets `standing`, `note` and `excesses`.
  void mark(CaseResult& result) const;
  [[nodiscard]] bool has_same_inputs() const { return inputs_.same; }
  // One of people's own lines of this kind that holds the case.
  [[nodiscard]] const Expectation* pattern_for(const std::string& id, std::string_view kind) const;

 private:
  DeviceBaseline section_;
  // Its patterns, with braces expanded.
  std::vector<std::pair<std::string, Expectation>> globs_;
  std::multimap<std::string, Expectation> whole_ids_;
  InputsMatch inputs_;
};

// In words, each way in which a finding is worse than what is expected of the case.
std::vector<std::string> excesses_of(const CaseResult& result, const Expectation& expected,
                                     const InputsMatch& inputs);
// What a baseline would expect of this case from now on.
Expectation expectation_of(const CaseResult& result);

// Keeps every note, people's own lines, and the cases that the run did not select.
void update_baseline(Baseline& baseline, const RunResults& run);

// Baselines from a file, or from all the .txt files of a folder. Throws UsageError.
class BaselineSource {
 public:
  explicit BaselineSource(const std::filesystem::path& path);

  // A file is meant for this run, whatever the driver's version. From a folder, only a baseline of
  // this very device, driver version and suite will do.
  [[nodiscard]] std::optional<DeviceBaseline> find(const DeviceInfo& device,
                                                   const std::string& suite) const;

 private:
  bool is_folder_;
  std::vector<Baseline> baselines_;
};

}  // namespace clgauge
