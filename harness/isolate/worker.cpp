#include "harness/isolate/worker.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cfenv>
#include <csignal>
#include <future>
#include <thread>

#include "harness/calls/run_calls.hpp"
#include "harness/errors.hpp"
#include "harness/isolate/supervised_worker.hpp"
#include "harness/kernel/kernel_case.hpp"
#include "harness/launch/devices.hpp"
#include "harness/launch/icd.hpp"
#include "harness/launch/sweep.hpp"
#include "harness/record/json.hpp"
#include "harness/repro/trial.hpp"
#include "harness/toolchain/preflight.hpp"

namespace clgauge {
namespace {

// A nightly driver changes while its version stays, so no build may come from an earlier run.
void keep_driver_caches_private(const std::filesystem::path& scratch) {
  for (const auto& [name, value] : kCacheSwitches) setenv(name, value, 1);
  setenv("POCL_CACHE_DIR", scratch.c_str(), 1);
  // Without its cache, rusticl generates a kernel's code again at every launch.
  setenv("MESA_SHADER_CACHE_DIR", scratch.c_str(), 1);
  setenv("MESA_SHADER_CACHE_DISABLE", "false", 1);
}

// However the parent ends, and even if the driver hangs, so do this process and those it started.
void die_with_parent(const std::filesystem::path& scratch) {
  std::thread([scratch] {
    pollfd hangup{kChildChannel, POLLRDHUP, 0};
    while (poll(&hangup, 1, -1) <= 0) {
    }
    std::error_code ignored;
    std::filesystem::remove_all(scratch, ignored);
    kill(0, SIGKILL);
  }).detach();
}

long peak_kibibytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

Json list_devices() {
  FoundDevices found = find_devices();
  Json devices = Json::array();
  std::vector<cl_ulong> memory(found.devices.size());
  for (std::size_t index = 0; index < found.devices.size(); ++index) {
    try {
      memory[index] = found.devices[index].getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
      devices.push_back(describe_device(found.devices[index], index));
    } catch (const cl::Error& error) {
      found.problems.push_back("device " + std::to_string(index) +
                               " cannot describe itself: " + describe(error));
    }
  }
  return {{"devices", devices},
          {"empty_platforms", found.empty_platforms},
          {"problems", found.problems},
          {"memory", memory}};
}

class Worker {
 public:
  explicit Worker(ParentLink& parent) : parent_(parent) {}

  Json answer(const Json& request) {
    if (request.contains("list")) return list_devices();
    if (request.contains("load")) return why_unusable({"", request["load"]}).value_or("");
    if (request.contains("offered")) return is_offered({"", request["offered"]});
    if (request.contains("trial")) return trials_.serve(*session_, request);
    if (request.contains("open")) {
      open(request["open"]);
      if (request.contains("toolchain"))
        session_->toolchain = Toolchain::load(request["toolchain"]);
      return true;
    }
    run(request);
    return peak_kibibytes();
  }

 private:
  void open(const DeviceInfo& wanted) {
    const FoundDevices found = find_devices();
    if (wanted.index >= found.devices.size() ||
        json_text(describe_device(found.devices[wanted.index], wanted.index)) !=
            json_text(wanted)) {
      throw std::runtime_error("it has gone, or its driver has changed");
    }
    session_.emplace(found.devices[wanted.index], wanted, parent_);
    std::fesetenv(FE_DFL_ENV);
  }

  void run(const Json& request) {
    Job job;
    const auto user_kernel =
        request.contains("user_kernel")
            ? std::make_shared<const KernelProbe>(request["user_kernel"].get<KernelProbe>())
            : nullptr;
    for (const Json& task : request["tasks"]) {
      const std::string id = task["id"];
      job.push_back({user_kernel ? Case::of_kernel(CaseKind::Check, user_kernel->name,
                                                   part_of(id, kFlagsPart))
                                 : parse_case_id(id),
                     task["options"], user_kernel});
    }
    session_->image = request["image"];
    session_->device_helps = request.value("device_helps", false);
    job = preflight_.admitted(*session_, job);
    if (job.empty()) return;
    if (job.front().what.is_whole_kernel()) {
      for (const Task& task : job)
        parent_.result(kernel_case_result(*session_, task, request["seed"]));
      return;
    }
    InputSettings settings{
        request["samples"], request["seed"], {}, request["search"], request["leads"]};
    if (request.contains("range_bits")) {
      settings.range = {kDouble.decode(request["range_bits"][0]),
                        kDouble.decode(request["range_bits"][1])};
    }
    if (!job.front().what.is_swept())
      return run_calls(*session_, job,
                       {settings, request["cores"], request.contains("one_by_one")});
    auto prepared =
        std::async(std::launch::async, [&] { prepare_sweep(*session_, job.front(), settings); });
    const std::vector<Probe> probes = build_probes(*session_, job);
    prepared.get();
    for (std::span<const Probe> rest = probes; !rest.empty();) {
      const std::span<const Probe> same_function =
          leading_sweep(rest, [](const Probe& probe) -> const Case& { return probe.task->what; });
      sweep(*session_, same_function, settings, request["cores"]);
      rest = rest.subspan(same_function.size());
    }
  }

  ParentLink& parent_;
  std::optional<Session> session_;
  Preflight preflight_;
  TrialServer trials_;
};

}  // namespace

void serve_parent_if_asked(const std::vector<std::string>& words) {
  if (words.size() != 2 || words[0] != kWorkerCommand) return;
  const std::filesystem::path scratch = words[1];
  if (fcntl(kChildChannel, F_SETFD, FD_CLOEXEC) != 0 || getpgrp() != getpid() ||
      !scratch.filename().string().starts_with("clgauge-")) {
    throw UsageError("the worker command is for clgauge's own use");
  }
  // Drivers are expected to crash here, and a core file of one takes seconds and gigabytes.
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  keep_driver_caches_private(scratch);
  // So that the files of compilers go with a worker that is killed.
  setenv("TMPDIR", scratch.c_str(), 1);
  die_with_parent(scratch);
  Channel channel(kChildChannel);
  ParentLink parent(channel);
  Worker worker(parent);
  while (const std::optional<std::string> request = channel.receive()) {
    try {
      parent.send(json_text({{"done", worker.answer(Json::parse(*request))}}));
    } catch (const cl::Error& error) {
      parent.send(json_text({{"error", describe(error)}, {"kind", Mishap::Kind::DriverError}}));
    } catch (const UnusableImage& error) {
      parent.send(json_text({{"error", error.what()}, {"kind", Mishap::Kind::Interrupted}}));
    } catch (const std::exception& error) {
      parent.send(json_text({{"error", error.what()}, {"kind", Mishap::Kind::OwnError}}));
    }
  }
  while (true) pause();
}

}  // namespace clgauge
