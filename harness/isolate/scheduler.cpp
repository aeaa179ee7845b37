#include "harness/isolate/scheduler.hpp"

#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <format>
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

// A batch gets this fraction of the timeouts, and only a case that runs alone gets all, so that a
// hang costs little more than one. A driver that is merely slow ends this.
constexpr int kImpatience = 6;

// A mishap that the parts of its job have yet to repeat.
struct Mystery {
  std::string description;
  bool solved = false;
  std::size_t parts_to_clear = 0;  // of the suspects of a timeout
};

struct Assignment {
  Job job;
  std::shared_ptr<Mystery> mystery;
  bool overran = false;
};

// What came of a literal case's calls, each in a kernel of its own.
struct Apart {
  std::optional<Mishap> mishap;
  std::optional<Example> last_call;
  CaseResult result;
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
    supervisors.reserve(workers_);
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

  [[nodiscard]] Apart run_apart(const Job& job) const {
    SupervisedWorker worker;
    open_device(worker, device_, limits_.toolchain);
    Json request = request_for(job);
    request["one_by_one"] = true;
    Apart apart;
    const auto listen = [&](const Json& message) {
      if (message.contains("call")) apart.last_call = message["call"].get<Example>();
      if (message.contains("result")) apart.result = message["result"];
    };
    apart.mishap = worker.ask(request, limits_.timeouts, listen).mishap;
    if (apart.mishap && apart.mishap->kind == Kind::Interrupted)
      throw std::runtime_error(apart.mishap->what);
    return apart;
  }

  static void name_guilty_call(const Apart& apart, CaseResult& result) {
    result.diagnosis = result.reason;
    if (apart.mishap) {
      result.worst = apart.last_call;
    } else if (result.status == Status::Timeout) {
      // The batch was merely too much for the compiler.
      result = apart.result;
    } else if (is_finding(apart.result.status)) {
      result.worst = apart.result.worst;
      result.diagnosis += "; apart from the others, one call gives a wrong result";
    } else {
      result.diagnosis += "; each of its calls works apart from the others";
    }
  }

  void attempt(Slot& slot, Assignment& assignment) {
    // A case is only blamed for what it does alone: in a process that has run nothing else, and
    // without the kernels that help to judge a long sweep.
    const bool alone = assignment.job.size() == 1;
    const Case& first = assignment.job.front().what;
    const bool has_help = is_long(inputs_) && first.is_swept() && !limits_.host_only &&
                          !(alone && assignment.mystery);
    // If one call hangs, waiting for all of them together would add nothing.
    std::optional<Apart> apart;
    if (alone && assignment.overran && first.kind == CaseKind::Literal)
      apart = run_apart(assignment.job);
    if (apart && apart->mishap && apart->mishap->kind == Kind::Timeout)
      return report(assignment, blamed(assignment.job, *apart->mishap, apart));

    if (!slot.worker || alone || slot.kibibytes > kMostKibibytesPerWorker)
      open_device(slot.worker.emplace(), device_, limits_.toolchain);
    const int haste = impatient_ && !alone ? kImpatience : 1;
    const Timeouts timeouts{limits_.timeouts.build / haste, limits_.timeouts.launch / haste};
    double unfinished_progress = 0;
    Json request = request_for(assignment.job);
    request["device_helps"] = has_help;
    const Reply reply = slot.worker->ask(request, timeouts, [&](const Json& message) {
      const std::scoped_lock lock(mutex_);
      forward(message, assignment.job, unfinished_progress);
    });
    if (!reply.mishap) {
      slot.kibibytes = reply.answer;
      const std::scoped_lock lock(mutex_);
      if (assignment.overran && --assignment.mystery->parts_to_clear == 0) impatient_ = false;
      return;
    }
    slot.worker.reset();
    if (reply.mishap->kind == Kind::Interrupted) throw std::runtime_error(reply.mishap->what);

    {
      const std::scoped_lock lock(mutex_);
      events_.progress(-unfinished_progress);
      if (assignment.job.empty())
        return events_.note(reply.mishap->what + " after a job was complete");
      if (!alone || has_help) return split(assignment, *reply.mishap);
    }
    report(assignment, blamed(assignment.job, *reply.mishap, apart));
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

  [[nodiscard]] CaseResult blamed(const Job& job, const Mishap& mishap,
                                  const std::optional<Apart>& apart) const {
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
      name_guilty_call(apart ? *apart : run_apart(job), result);
    }
    return result;
  }

  void report(const Assignment& assignment, const CaseResult& result) {
    const std::scoped_lock lock(mutex_);
    if (result.status == Status::Inconclusive)
      events_.problem(std::format("{} could not be judged: {}", result.id, result.reason));
    if (assignment.mystery) assignment.mystery->solved = true;
    events_.progress(1);
    events_.result(result);
  }

  // The suspects go first, and both they and the others in halves.
  void split(Assignment& assignment, const Mishap& mishap) {
    Job& job = assignment.job;
    const auto others = std::ranges::stable_partition(job, [&](const Task& task) {
                          return std::ranges::contains(mishap.suspects, task.what.id());
                        }).begin();
    if (assignment.mystery) assignment.mystery->solved = true;
    const auto mystery = mysteries_.emplace_back(std::make_shared<Mystery>(
        Mystery{std::format("{} in a batch with {}", mishap.what, job.front().what.id())}));
    // Being slow is no mystery.
    const bool overran = mishap.kind == Kind::Timeout;
    mystery->solved = overran;
    const std::array cuts{job.begin(), job.begin() + (others - job.begin()) / 2, others,
                          others + (job.end() - others) / 2, job.end()};
    for (std::size_t i = cuts.size() - 1; i > 0; --i) {
      if (cuts[i - 1] == cuts[i]) continue;
      queue_.push_front({{cuts[i - 1], cuts[i]}, mystery, overran && cuts[i] <= others});
      mystery->parts_to_clear += queue_.front().overran ? 1 : 0;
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
