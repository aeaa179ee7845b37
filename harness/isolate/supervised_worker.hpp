// The parent's side of one worker process: sends it a request and watches how that goes.
#pragma once

#include <functional>

#include "harness/isolate/child_process.hpp"
#include "harness/isolate/timeouts.hpp"
#include "harness/record/json.hpp"

namespace clgauge {

// Why a request went unanswered. The worker has been stopped.
struct Mishap {
  enum class Kind : std::uint8_t { DriverError, Crash, Timeout, OwnError, Interrupted };
  Kind kind;
  std::string what;
  std::string output;                 // the end of what the driver printed
  std::vector<std::string> suspects;  // the cases that the driver was working on
};

struct Reply {
  Json answer;
  std::optional<Mishap> mishap;
};

class SupervisedWorker {
 public:
  // `on_message` gets the progress, results and notes that come before the answer.
  Reply ask(const Json& request, const Timeouts& timeouts = {},
            const std::function<void(const Json&)>& on_message = {});

  // False after a mishap.
  [[nodiscard]] bool running() const { return child_.running(); }

 private:
  ChildProcess child_;
};

// Throws if it cannot.
void open_device(SupervisedWorker& worker, const DeviceInfo& device,
                 const std::optional<ToolchainChoice>& toolchain);

}  // namespace clgauge
