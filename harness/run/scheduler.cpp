#include "harness/run/scheduler.hpp"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <future>

#include "harness/run/supervised_worker.hpp"
#include "harness/system/host.hpp"
#include "reference/formatting.hpp"

namespace clgauge {
namespace {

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

// A failure that the parts of its job have yet to repeat.
struct UnattributedFailure {
  std::string description;
  bool is_explained = false;
  std::size_t parts_to_clear = 0;  // of the suspects of a timeout
};

struct Assignment {
  Job job;
  std::shared_ptr<UnattributedFailure> unattributed;
  bool overran = false;
};

// What came of a literal case's calls, each in a kernel of its own.
struct CallsApart {
  std::optional<WorkerFailure> failure;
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
  if (is_long(inputs) && device.type != DeviceType::Gpu) return 1;
  std::uint64_t memory = physical_memory();
  if (device.type != DeviceType::Cpu) memory = std::min(memory, limits.device_memory);
  const std::size_t affordable = std::max<std::size_t>(memory / kMemoryPerWorker, 1);
  return std::min({limits.cores, affordable, is_long(inputs) ? kMostLongWorkers : kMostWorkers});
}

Reason reason_for(const WorkerFailure& failure) {
  using enum WorkerFailure::Kind;
  if (failure.kind == DriverError) return Reason::DriverError;
  // With no call into the driver under way, the fault may be ours or the machine's.
  if (failure.kind == OwnError || failure.suspects.empty()) return Reason::Undecided;
  return failure.kind == Timeout ? Reason::Timeout : Reason::Crash;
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
    for (const auto& unattributed : unattributed_) {
      if (!unattributed->is_explained && !abandoned_)
        events_.note(unattributed->description + ", but not when its cases ran apart");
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

  [[nodiscard]] RunJob request_for(Job job, bool device_helps, bool one_by_one) const {
    for (Task& task : std::span(job).subspan(1)) task.user_kernel = nullptr;
    const std::size_t cores =
        is_long(inputs_) ? limits_.cores : std::max<std::size_t>(limits_.cores / workers_, 1);
    return {std::move(job), inputs_, cores, device_helps, one_by_one};
  }

  [[nodiscard]] CallsApart run_apart(const Job& job) const {
    SupervisedWorker worker;
    worker.open(device_, limits_.toolchain);
    CallsApart apart;
    const auto reply =
        worker.ask(request_for(job, false, true), limits_.timeouts, [&](const Event& event) {
          if (const auto* const next = std::get_if<NextCall>(&event)) apart.last_call = next->call;
          if (const auto* const result = std::get_if<CaseResult>(&event)) apart.result = *result;
        });
    if (!reply) apart.failure = reply.error();
    if (apart.failure && apart.failure->kind == WorkerFailure::Kind::Interrupted)
      throw std::runtime_error(apart.failure->what);
    return apart;
  }

  static void name_guilty_call(const CallsApart& apart, CaseResult& result) {
    result.diagnosis = {Cause::Stopped, result.reason};
    if (apart.failure) {
      result.worst = apart.last_call;
    } else if (result.status == Status::Timeout) {
      // The batch was merely too much for the compiler.
      result = apart.result;
    } else if (is_finding(apart.result.status)) {
      result.worst = apart.result.worst;
      result.diagnosis.apart = Apart::OneIsWrong;
    } else {
      result.diagnosis.apart = Apart::AllWork;
    }
  }

  void attempt(Slot& slot, Assignment& assignment) {
    // A case is only blamed for what it does alone: in a process that has run nothing else, and
    // without the kernels that help to judge a long sweep.
    const bool alone = assignment.job.size() == 1;
    const Case& first = assignment.job.front().what;
    const bool has_help = is_long(inputs_) && first.is_swept() && !limits_.host_only &&
                          !(alone && assignment.unattributed);
    // If one call hangs, waiting for all of them together would add nothing.
    std::optional<CallsApart> apart;
    if (alone && assignment.overran && first.kind == CaseKind::Literal)
      apart = run_apart(assignment.job);
    if (apart && apart->failure && apart->failure->kind == WorkerFailure::Kind::Timeout)
      return report(assignment, blamed(assignment.job, *apart->failure, apart));

    if (!slot.worker || alone || slot.kibibytes > kMostKibibytesPerWorker)
      slot.worker.emplace().open(device_, limits_.toolchain);
    const int haste = impatient_ && !alone ? kImpatience : 1;
    const Timeouts timeouts{limits_.timeouts.build / haste, limits_.timeouts.launch / haste};
    double unfinished_progress = 0;
    const auto reply = slot.worker->ask(request_for(assignment.job, has_help, false), timeouts,
                                        [&](const Event& event) {
                                          const std::scoped_lock lock(mutex_);
                                          forward(event, assignment.job, unfinished_progress);
                                        });
    if (reply) {
      slot.kibibytes = reply->peak_kibibytes;
      const std::scoped_lock lock(mutex_);
      if (assignment.overran && --assignment.unattributed->parts_to_clear == 0) impatient_ = false;
      return;
    }
    slot.worker.reset();
    if (reply.error().kind == WorkerFailure::Kind::Interrupted)
      throw std::runtime_error(reply.error().what);

    {
      const std::scoped_lock lock(mutex_);
      events_.progress(-unfinished_progress);
      if (assignment.job.empty())
        return events_.note(reply.error().what + " after a job was complete");
      if (!alone || has_help) return split(assignment, reply.error());
    }
    report(assignment, blamed(assignment.job, reply.error(), apart));
  }

  // Progress counts a case once it has a result, and its sweep's share until then.
  void forward(const Event& event, Job& unfinished, double& unfinished_progress) {
    if (const auto* const note = std::get_if<Note>(&event)) return events_.note(note->text);
    if (const auto* const named = std::get_if<NamedTrace>(&event))
      return events_.trace(named->name, named->trace);
    if (const auto* const advanced = std::get_if<Advanced>(&event)) {
      unfinished_progress += advanced->cases;
      return events_.progress(advanced->cases);
    }
    const auto& result = std::get<CaseResult>(event);
    std::erase_if(unfinished, [&](const Task& task) { return task.what.id() == result.id; });
    const double counted = std::min(unfinished_progress, 1.0);
    unfinished_progress -= counted;
    events_.progress(1 - counted);
    events_.result(result);
  }

  [[nodiscard]] CaseResult blamed(const Job& job, const WorkerFailure& failure,
                                  const std::optional<CallsApart>& apart) const {
    CaseResult result =
        result_for(job.front(), ended(reason_for(failure), failure.what, failure.output));
    if (is_finding(result.status) && job.front().what.kind == CaseKind::Literal)
      name_guilty_call(apart ? *apart : run_apart(job), result);
    return result;
  }

  void report(const Assignment& assignment, const CaseResult& result) {
    const std::scoped_lock lock(mutex_);
    if (result.status == Status::Inconclusive)
      events_.problem(formatted("{} could not be judged: {}", result.id, result.reason));
    if (assignment.unattributed) assignment.unattributed->is_explained = true;
    events_.progress(1);
    events_.result(result);
  }

  // The suspects go first, and both they and the others in halves.
  void split(Assignment& assignment, const WorkerFailure& failure) {
    Job& job = assignment.job;
    const auto others = std::ranges::stable_partition(job, [&](const Task& task) {
                          return std::ranges::contains(failure.suspects, task.what.id());
                        }).begin();
    if (assignment.unattributed) assignment.unattributed->is_explained = true;
    const auto unattributed =
        unattributed_.emplace_back(std::make_shared<UnattributedFailure>(UnattributedFailure{
            formatted("{} in a batch with {}", failure.what, job.front().what.id())}));
    // A batch that is merely slow needs no explanation.
    const bool overran = failure.kind == WorkerFailure::Kind::Timeout;
    unattributed->is_explained = overran;
    const std::array cuts{job.begin(), job.begin() + (others - job.begin()) / 2, others,
                          others + (job.end() - others) / 2, job.end()};
    for (std::size_t i = cuts.size() - 1; i > 0; --i) {
      if (cuts[i - 1] == cuts[i]) continue;
      queue_.push_front({{cuts[i - 1], cuts[i]}, unattributed, overran && cuts[i] <= others});
      unattributed->parts_to_clear += queue_.front().overran ? 1 : 0;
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
  std::vector<std::shared_ptr<UnattributedFailure>> unattributed_;
  std::size_t busy_ = 0;
  bool abandoned_ = false;
};

}  // namespace

void run_tasks(const DeviceInfo& device, const std::vector<Task>& tasks,
               const InputSettings& inputs, const Limits& limits, const RunEvents& events) {
  Scheduler(device, inputs, limits, events).run(tasks);
}

}  // namespace clgauge
