// Tries candidates on one device, and remembers the simplest that still shows a fault.
#pragma once

#include "harness/repro/candidate.hpp"
#include "harness/run/supervised_worker.hpp"

namespace clgauge {

// What each step of shrinking a hang allows its launches, one for each poison. The kernel that is
// left may be merely slow, so the reproducer holds a compiled launch to its share of this.
Seconds patience_with_hangs(const Timeouts& timeouts);

enum class FailureMode : std::uint8_t {
  None,
  WrongValue,
  BuildFails,
  Builds,
  LaunchFails,
  Crashes,
  Hangs,
  CannotRun
};

struct TrialOutcome {
  FailureMode symptom = FailureMode::None;
  Trial trial{};
  Examination examination{};

  // Such as "wrong: 0.5" or "the build fails with CL_BUILD_PROGRAM_FAILURE".
  [[nodiscard]] std::string text() const;
};

class Reducer {
 public:
  Reducer(DeviceInfo device, const Timeouts& timeouts, std::optional<ToolchainChoice> toolchain)
      : device_(std::move(device)), timeouts_(timeouts), toolchain_(std::move(toolchain)) {}

  [[nodiscard]] const DeviceInfo& device() const { return device_; }
  TrialOutcome observe(const Candidate& candidate, bool want_binary = false);

  // True if it shows the symptom, and so becomes the one to shrink.
  bool start_with(const std::optional<Candidate>& candidate, FailureMode wanted);
  // True if it shows the same fault, and so takes the last one's place. Other inputs must break the
  // same rule, or else a simple input would lead to a different fault.
  bool accepts(const std::optional<Candidate>& candidate, bool has_other_inputs = false);
  [[nodiscard]] bool is_out_of_time() const { return Clock::now() > deadline_; }

  [[nodiscard]] const Candidate& best() const { return best_.value(); }
  [[nodiscard]] const TrialOutcome& outcome() const { return outcome_; }

 private:
  DeviceInfo device_;
  Timeouts timeouts_;
  std::optional<ToolchainChoice> toolchain_;
  std::optional<SupervisedWorker> worker_;
  std::optional<Candidate> best_;
  TrialOutcome outcome_;
  Clock::time_point deadline_ = Clock::time_point::max();
};

// Removes runs of items, ever shorter, while `accepts` takes what is left. One item always stays.
template <class Item, class Accepts>
void minimise(std::vector<Item> items, Accepts accepts) {
  for (std::size_t length = items.size() / 2; length > 0;
       length = length == 1 ? 0 : (length + 1) / 2) {
    for (std::size_t end = items.size(); end > 0 && items.size() > 1;) {
      const std::size_t start = end - std::min(end, length);
      std::vector<Item> rest = items;
      rest.erase(rest.begin() + start, rest.begin() + end);
      if (!rest.empty() && accepts(rest)) items = std::move(rest);
      end = start;
    }
  }
}

// A fault made as small as it would go, with what a report needs to try it otherwise.
struct Shrunk {
  std::function<std::optional<Candidate>(const Capabilities&, const std::string& options)> remake;
  std::vector<std::pair<std::string, Candidate>> other_widths{};
  std::string diagnosis{};
  std::string remark{};
};

std::string without_option(const std::string& options, const std::string& word);

}  // namespace clgauge
