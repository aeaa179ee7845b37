#include "harness/worker/worker.hpp"

#include <cfenv>
#include <thread>

#include "harness/cases/calls/run_calls.hpp"
#include "harness/cases/kernel/kernel_case.hpp"
#include "harness/cases/sweep/sweep.hpp"
#include "harness/device/icd.hpp"
#include "harness/device/quirks.hpp"
#include "harness/launch/launcher.hpp"
#include "harness/record/message_text.hpp"
#include "harness/system/child_process.hpp"
#include "harness/system/host.hpp"
#include "harness/worker/preflight.hpp"

namespace clgauge {
namespace {

// Each kind of case runs a job of its own tasks, and reports their results.
void run_job(Session& session, const RunJob& request) {
  switch (request.job.front().what.method()) {
    case Method::WholeKernel: return run_kernels(session, request);
    case Method::Sweep: return run_sweeps(session, request);
    case Method::Calls:
    case Method::Literals: return run_calls(session, request);
  }
}

class Worker {
 public:
  explicit Worker(ParentLink& parent) : parent_(parent) {}

  Answer operator()(const ListDevices& /*request*/) { return list_local_devices(); }

  Answer operator()(const LoadDriver& request) {
    const RegisteredDriver driver{"", request.library};
    const std::optional<std::string> why = why_unusable(driver);
    return DriverState{why.value_or(""), why || !request.asks_loader || is_offered(driver)};
  }

  Answer operator()(const OpenDevice& request) {
    std::unique_ptr<Device> device = open_local_device(request.device.index);
    if (!device || encoded(OpenDevice{device->info()}) != encoded(OpenDevice{request.device}))
      throw std::runtime_error("it has gone, or its driver has changed");
    session_.emplace(std::move(device), parent_).toolchain =
        request.toolchain.transform(Toolchain::load);
    std::fesetenv(FE_DFL_ENV);
    return Opened{};
  }

  Answer operator()(RunJob& request) {
    for (Task& task : request.job) task.user_kernel = request.job.front().user_kernel;
    session_->image = request.job.front().image;
    session_->device_helps = request.device_helps;
    request.job = preflight_.admitted(*session_, request.job);
    if (!request.job.empty()) run_job(*session_, request);
    return JobDone{peak_kibibytes()};
  }

  Answer operator()(const RunTrial& request) {
    // Some compilers write the working folder into the binary.
    std::filesystem::current_path("/");
    const auto& [source, name, options, launch] = request.program;
    // Most trials change only the inputs.
    if (const std::pair text(source, options); std::exchange(tried_text_, text) != text)
      tried_build_ = session_->build(source, options);
    if (!tried_build_.succeeded())
      return Trial{Trial::Ending::BuildFailed, "the build fails with " + tried_build_.error,
                   tried_build_.log};
    if (request.want_binary) {
      const Watch watch = parent_.watch(Step::Build, Tasks());
      parent_.send(session_->binary_of(tried_build_));
    }
    const Watch watch = parent_.watch(Step::Launch, Tasks());
    const Kernel kernel = session_->device->kernel(tried_build_.program, name);
    if (const auto limit = exceeded_limit(session_->limits, kernel, launch))
      return Trial{Trial::Ending::DoesNotFit, *limit};
    return Trial{.readback = launch_poisoned(*session_->device, kernel, launch,
                                             [](const Readback&) { return true; })};
  }

 private:
  ParentLink& parent_;
  std::optional<Session> session_;
  Preflight preflight_;
  std::optional<std::pair<std::string, std::string>> tried_text_;  // the source and the options
  Build tried_build_;
};

}  // namespace

void serve_parent_if_asked(const std::vector<std::string>& words) {
  if (words.size() != 2 || words[0] != kWorkerCommand) return;
  become_child(words[1]);
  keep_driver_caches_private(words[1]);

  Channel channel(kChildChannel);
  ParentLink parent(channel);
  Worker worker(parent);
  while (const std::optional<std::string> line = channel.receive()) {
    using Kind = WorkerFailure::Kind;
    try {
      Request request = decoded_request(*line).value();
      parent.send(std::visit(worker, request));
    } catch (const DriverError& error) {
      parent.send(WorkerFailure{Kind::DriverError, error.what()});
    } catch (const UnusableImage& error) {
      parent.send(WorkerFailure{Kind::Interrupted, error.what()});
    } catch (const std::exception& error) {
      parent.send(WorkerFailure{Kind::OwnError, error.what()});
    }
  }
  // Another thread now ends the process, without the drivers' destructors, which may hang.
  while (true) std::this_thread::sleep_for(std::chrono::hours(1));
}

}  // namespace clgauge
