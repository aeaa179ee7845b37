#include "harness/isolate/scheduler.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <future>

#include "harness/isolate/supervised_worker.hpp"

namespace clgauge {
namespace {

using Kind = Mishap::Kind;

// Short sweeps wait for the driver's compiler, which only separate processes run in parallel.
// Long ones have a thread per core in each process. A CPU driver then has no time to spare, while a
// GPU can work for one process as another compiles.
constexpr std::uint64_t kLongSweep = std::uint64_t{1} << 22U;
constexpr std::size_t kMostWorkers = 16;
constexpr std::size_t kMostLongWorkers = 5;
// Each holds a compiler in the machine's memory, and a context in the device's.
constexpr std::uint64_t kMemoryPerWorker = std::uint64_t{2} << 30U;
// Drivers keep some memory for every kernel they have built, but take seconds to start afresh.
constexpr std::size_t kMostKibibytesPerWorker = std::size_t{768} << 10U;

// A launch in a batch gets this fraction of the timeout before its case is run alone with all of
// it, so that a hang costs little more than one timeout. A device that is merely slow ends this.
constexpr int kImpatience = 6;

// A mishap that the parts of its job have yet to repeat.
struct Mystery {
  std::string description;
  bool solved = false;
};

struct Assignment {
  Job job;
  std::shared_ptr<Mystery> mystery;
  bool overran = false;
};

bool is_long(const InputSettings& inputs) {
  return inputs.samples >= kLongSweep || inputs.search_seconds > 0;
}

// A board holds one image at a time.
bool loads_images(const Limits& limits) {
  return limits.toolchain && !limits.toolchain->images.empty();
}

std::size_t workers_for(const DeviceInfo& device, const InputSettings& inputs,
                        const Limits& limits) {
  if (loads_images(limits) || inputs.search_seconds > 0) return 1;
  if (is_long(inputs) && device.type != "gpu") return 1;
  std::uint64_t memory =
      static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  if (device.type != "cpu") memory = std::min(memory, limits.device_memory);
  const std::size_t affordable = std::max<std::size_t>(memory / kMemoryPerWorker, 1);
  return std::min({limits.cores, affordable, is_long(inputs) ? kMostLongWorkers : kMostWorkers});
}

Status status_for(Kind kind) {
  if (kind == Kind::DriverError) return Status::Error;
  return kind == Kind::Timeout ? Status::Timeout : Status::Crash;
}

class Scheduler {
 public:
  Scheduler(const DeviceInfo& device, const InputSettings& inputs, const Limits& limits,
            const RunEvents& events)
      : device_(device),
        inputs_(inputs),
        limits_(limits),
        events_(events),
        workers_(workers_for(device, inputs, limits)),
        impatient_(!is_long(inputs)) {}

  void run(const std::vector<Task>& tasks) {
    for (Job& job : group_into_jobs(tasks, workers_)) queue_.push_back({std::move(job), nullptr});
    std::vector<std::future<void>> supervisors;
    for (std::size_t i = 0; i < workers_; ++i) {
      supervisors.push_back(std::async(std::launch::async, [this] { supervise(); }));
    }
    for (std::future<void>& supervisor : supervisors) supervisor.get();
    for (const auto& mystery : mysteries_) {
      if (!mystery->solved && !abandoned_)
        events_.note(mystery->description + ", but not when its cases ran apart");
    }
  }

 private:
  struct Slot {
    std::optional<SupervisedWorker> worker;
    std::size_t kibibytes = 0;
  };

  void supervise() {
    Slot slot;
    while (std::optional<Assignment> assignment = take()) {
      try {
        attempt(slot, *assignment);
      } catch (const std::exception& error) {
        abandon(error.what());
      }
      const std::scoped_lock lock(mutex_);
      --busy_;
      changed_.notify_all();
    }
  }

  std::optional<Assignment> take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return abandoned_ || !queue_.empty() || busy_ == 0; });
    if (abandoned_ || queue_.empty()) return std::nullopt;
    Assignment next = std::move(queue_.front());
    queue_.pop_front();
    ++busy_;
    return next;
  }

  void abandon(const std::string& problem) {
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(abandoned_, true) && !interrupted()) events_.problem(problem);
  }

  [[nodiscard]] Json request_for(const Job& job) const {
    Json request{{"samples", inputs_.samples},
                 {"seed", inputs_.seed},
                 {"search", inputs_.search_seconds},
                 {"leads", inputs_.leads},
                 {"image", job.front().image},
                 {"cores", is_long(inputs_) ? limits_.cores
                                            : std::max<std::size_t>(limits_.cores / workers_, 1)}};
    for (const Task& task : job)
      request["tasks"].push_back({{"id", task.what.id()}, {"options", task.options}});
    if (job.front().user_kernel) request["user_kernel"] = *job.front().user_kernel;
    // JSON has no infinity.
    if (inputs_.range)
      request["range_bits"] = {kDouble.encode((*inputs_.range)[0]),
                               kDouble.encode((*inputs_.range)[1])};
    return request;
  }

  // Runs a literal case's calls one by one, in a new process, for the one that causes its mishap.
  void find_guilty_call(const Job& job, CaseResult& result) const {
    SupervisedWorker worker;
    open_device(worker, device_, limits_.toolchain);
    Json request = request_for(job);
    request["one_by_one"] = true;
    std::optional<Example> last_call;
    CaseResult apart;
    const Reply reply = worker.ask(request, limits_.timeouts, [&](const Json& message) {
      if (message.contains("call")) last_call = message["call"].get<Example>();
      if (message.contains("result")) apart = message["result"];
    });
    if (reply.mishap && reply.mishap->kind == Kind::Interrupted)
      throw std::runtime_error(reply.mishap->what);
    result.diagnosis = result.reason;
    if (reply.mishap) {
      result.worst = last_call;
    } else if (result.status == Status::Timeout) {
      // The batch was merely too much for the compiler.
      result = apart;
    } else if (is_finding(apart.status)) {
      result.worst = apart.worst;
      result.diagnosis += "; apart from the others, one call gives a wrong result";
    } else {
      result.diagnosis += "; each of its calls works apart from the others";
    }
  }

  void attempt(Slot& slot, Assignment& assignment) {
    // A case is only blamed for what it does alone: in a process that has run nothing else, and
    // without the kernels that help to judge a long sweep.
    const bool alone = assignment.job.size() == 1;
    const bool has_help = is_long(inputs_) && assignment.job.front().what.is_swept() &&
                          !limits_.host_only && !(alone && assignment.mystery);
    if (!slot.worker || alone || slot.kibibytes > kMostKibibytesPerWorker)
      open_device(slot.worker.emplace(), device_, limits_.toolchain);
    const Timeouts timeouts{limits_.timeouts.build,
                            limits_.timeouts.launch / (impatient_ && !alone ? kImpatience : 1)};
    double unfinished_progress = 0;
    Json request = request_for(assignment.job);
    request["device_helps"] = has_help;
    const Reply reply = slot.worker->ask(request, timeouts, [&](const Json& message) {
      const std::scoped_lock lock(mutex_);
      forward(message, assignment.job, unfinished_progress);
    });
    if (!reply.mishap && assignment.overran) impatient_ = false;
    if (!reply.mishap) {
      slot.kibibytes = reply.answer;
      return;
    }
    slot.worker.reset();
    if (reply.mishap->kind == Kind::Interrupted) throw std::runtime_error(reply.mishap->what);

    const bool is_blamed = alone && !has_help && !assignment.job.empty();
    const CaseResult result = is_blamed ? blamed(assignment.job, *reply.mishap) : CaseResult{};
    const std::scoped_lock lock(mutex_);
    events_.progress(-unfinished_progress);
    if (assignment.job.empty())
      return events_.note(reply.mishap->what + " after a job was complete");
    is_blamed ? report(assignment, result) : split(assignment, *reply.mishap);
  }

  // Progress counts a case once it has a result, and its sweep's share until then.
  void forward(const Json& message, Job& unfinished, double& unfinished_progress) {
    if (message.contains("note")) return events_.note(message["note"]);
    if (message.contains("trace")) return events_.trace(message["name"], message["trace"]);
    if (message.contains("progress")) {
      unfinished_progress += message["progress"].get<double>();
      return events_.progress(message["progress"]);
    }
    const CaseResult result = message["result"];
    std::erase_if(unfinished, [&](const Task& task) { return task.what.id() == result.id; });
    const double counted = std::min(unfinished_progress, 1.0);
    unfinished_progress -= counted;
    events_.progress(1 - counted);
    events_.result(result);
  }

  [[nodiscard]] CaseResult blamed(const Job& job, const Mishap& mishap) const {
    const Task& task = job.front();
    CaseResult result{.id = task.what.id(),
                      .status = status_for(mishap.kind),
                      .options = task.options,
                      .reason = mishap.what,
                      .log = mishap.output};
    // With no call into the driver under way, the fault may be ours or the machine's.
    if (mishap.kind == Kind::OwnError ||
        (mishap.suspects.empty() && mishap.kind != Kind::DriverError)) {
      result.status = Status::Inconclusive;
    } else if (task.what.kind == CaseKind::Literal) {
      find_guilty_call(job, result);
    }
    return result;
  }

  void report(const Assignment& assignment, const CaseResult& result) {
    if (result.status == Status::Inconclusive)
      events_.problem(fmt::format("{} could not be judged: {}", result.id, result.reason));
    if (assignment.mystery) assignment.mystery->solved = true;
    events_.progress(1);
    events_.result(result);
  }

  // The suspects go first, and both they and the others in halves.
  void split(Assignment& assignment, const Mishap& mishap) {
    Job& job = assignment.job;
    const auto others = std::ranges::stable_partition(job, [&](const Task& task) {
                          return std::ranges::count(mishap.suspects, task.what.id()) != 0;
                        }).begin();
    if (assignment.mystery) assignment.mystery->solved = true;
    const auto mystery = mysteries_.emplace_back(std::make_shared<Mystery>(
        Mystery{fmt::format("{} in a batch with {}", mishap.what, job.front().what.id())}));
    // Being slow is no mystery.
    const bool overran = mishap.kind == Kind::Timeout;
    mystery->solved = overran;
    const std::array cuts{job.begin(), job.begin() + (others - job.begin()) / 2, others,
                          others + (job.end() - others) / 2, job.end()};
    for (std::size_t i = cuts.size() - 1; i > 0; --i) {
      if (cuts[i - 1] != cuts[i])
        queue_.push_front({{cuts[i - 1], cuts[i]}, mystery, overran && cuts[i] <= others});
    }
  }

  const DeviceInfo& device_;
  const InputSettings& inputs_;
  const Limits& limits_;
  const RunEvents& events_;
  std::size_t workers_;
  std::atomic<bool> impatient_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Assignment> queue_;
  std::vector<std::shared_ptr<Mystery>> mysteries_;
  std::size_t busy_ = 0;
  bool abandoned_ = false;
};

}  // namespace

void run_tasks(const DeviceInfo& device, const std::vector<Task>& tasks,
               const InputSettings& inputs, const Limits& limits, const RunEvents& events) {
  Scheduler(device, inputs, limits, events).run(tasks);
}

}  // namespace clgauge
