#include "harness/run/supervised_worker.hpp"

#include "harness/record/message_text.hpp"
#include "reference/formatting.hpp"

namespace clgauge {
namespace {

using namespace std::chrono_literals;
using Kind = WorkerFailure::Kind;

constexpr auto kInterruptCheck = 100ms;
// Outside builds and launches a worker starts drivers or judges, which a short timeout must not
// cut.
constexpr Seconds kLeastPatience = 120s;

// A worker's calls into the driver that have begun and not ended.
class OpenCalls {
 public:
  void hear(const Message& message) {
    last_heard_ = Clock::now();
    if (const auto* const began = std::get_if<CallBegan>(&message))
      calls_[began->number] = {*began, last_heard_};
    if (const auto* const ended = std::get_if<CallEnded>(&message)) calls_.erase(ended->number);
  }

  [[nodiscard]] std::optional<Step> step() const {
    return calls_.empty() ? std::nullopt : std::optional(oldest().first.step);
  }

  [[nodiscard]] std::string during() const {
    constexpr std::array kStepNames{"build", "first launch", "launch"};
    return step() ? std::string(" during the ") + kStepNames.at(static_cast<std::size_t>(*step()))
                  : "";
  }

  [[nodiscard]] Seconds limit(const Timeouts& timeouts) const {
    if (!step()) return std::max(timeouts.build, kLeastPatience);
    return step() == Step::Launch ? timeouts.launch : timeouts.build;
  }

  [[nodiscard]] Seconds waited() const {
    return Clock::now() - (step() ? oldest().second : last_heard_);
  }

  [[nodiscard]] std::vector<std::string> cases() const {
    std::vector<std::string> cases;
    for (const auto& [number, call] : calls_)
      cases.insert(cases.end(), call.first.cases.begin(), call.first.cases.end());
    return cases;
  }

 private:
  using Call = std::pair<CallBegan, Clock::time_point>;

  [[nodiscard]] const Call& oldest() const { return calls_.begin()->second; }

  std::map<std::uint64_t, Call> calls_;
  Clock::time_point last_heard_ = Clock::now();
};

Trial::Ending ending_of(const WorkerFailure& failure) {
  if (failure.kind == Kind::DriverError) return Trial::Ending::LaunchFailed;
  if (failure.kind == Kind::Crash) return Trial::Ending::Crashed;
  if (failure.kind != Kind::Timeout) throw std::runtime_error(failure.what);
  return failure.step == Step::Launch ? Trial::Ending::LaunchHung : Trial::Ending::BuildHung;
}

}  // namespace

std::expected<Answer, WorkerFailure> SupervisedWorker::exchange(const Request& request,
                                                                const Timeouts& timeouts,
                                                                const Listener& listener) {
  child_.channel().send(encoded(request));
  OpenCalls calls;
  const auto give_up = [&](Kind kind, const std::string& what) {
    const std::string ending = child_.stop();
    return std::unexpected(WorkerFailure{kind,
                                         kind == Kind::Crash ? what + " (" + ending + ")" : what,
                                         child_.output(), calls.cases(), calls.step()});
  };
  while (true) {
    const std::optional<std::string> line =
        child_.channel().receive(Clock::now() + kInterruptCheck);
    if (interrupted()) return give_up(Kind::Interrupted, "interrupted");
    if (child_.channel().closed()) return give_up(Kind::Crash, "the process died" + calls.during());
    if (line) {
      std::optional<Message> message = decoded_message(*line);
      if (!message) return give_up(Kind::Crash, "the process was corrupted" + calls.during());
      calls.hear(*message);
      if (auto* const answer = std::get_if<Answer>(&*message)) return std::move(*answer);
      if (const auto* const failure = std::get_if<WorkerFailure>(&*message))
        return give_up(failure->kind, failure->what);
      if (const auto* const event = std::get_if<Event>(&*message)) listener(*event);
    }
    if (const Seconds limit = calls.limit(timeouts); calls.waited() > limit)
      return give_up(Kind::Timeout,
                     formatted("no answer for {:g} s{}", limit.count(), calls.during()));
  }
}

void SupervisedWorker::open(const DeviceInfo& device,
                            const std::optional<ToolchainChoice>& toolchain) {
  const auto opened =
      ask(OpenDevice{device, toolchain && toolchain->images.empty() ? toolchain : std::nullopt});
  if (!opened) throw std::runtime_error("cannot open the device: " + opened.error().what);
}

Trial SupervisedWorker::run_trial(const RunTrial& request, const Timeouts& timeouts) {
  BuiltBinary built;
  auto reply =
      ask(request, timeouts, [&](const Event& event) { built = std::get<BuiltBinary>(event); });
  Trial trial = reply ? std::move(*reply)
                      : Trial{ending_of(reply.error()), reply.error().what, reply.error().output};
  trial.log.insert(0, built.log);
  trial.binary = std::move(built.binary);
  return trial;
}

}  // namespace clgauge
