// The parent's side of one worker process: sends it a request and watches how that goes.
#pragma once

#include <expected>
#include <functional>

#include "harness/model/messages.hpp"
#include "harness/model/timeouts.hpp"
#include "harness/system/child_process.hpp"

namespace clgauge {

class SupervisedWorker {
 public:
  using Listener = std::function<void(const Event&)>;

  // After a failure the worker has been stopped.
  template <class Asked>
  std::expected<typename Asked::Answer, WorkerFailure> ask(const Asked& request,
                                                           const Timeouts& timeouts = {},
                                                           const Listener& listener = {}) {
    return exchange(request, timeouts, listener).transform([](Answer&& answer) {
      return std::get<typename Asked::Answer>(std::move(answer));
    });
  }

  [[nodiscard]] bool running() const { return child_.running(); }

  // Throws if it cannot.
  void open(const DeviceInfo& device, const std::optional<ToolchainChoice>& toolchain);
  // Builds and launches one program, and brings back all that the driver gave.
  Trial run_trial(const RunTrial& request, const Timeouts& timeouts);

 private:
  std::expected<Answer, WorkerFailure> exchange(const Request& request, const Timeouts& timeouts,
                                                const Listener& listener);

  ChildProcess child_;
};

}  // namespace clgauge
