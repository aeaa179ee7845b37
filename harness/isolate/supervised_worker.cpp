#include "harness/isolate/supervised_worker.hpp"

#include <format>
#include <map>

namespace clgauge {
namespace {

using namespace std::chrono_literals;

constexpr auto kInterruptCheck = 100ms;
// Outside builds and launches a worker starts drivers or judges, which a short timeout must not
// cut.
constexpr Seconds kLeastPatience = 120s;

struct DriverCall {
  Clock::time_point began;
  std::string step;
  std::vector<std::string> cases;
};

// Oldest first.
using OpenCalls = std::map<std::uint64_t, DriverCall>;

std::vector<std::string> cases_in(const OpenCalls& calls) {
  std::vector<std::string> cases;
  for (const auto& [number, call] : calls)
    cases.insert(cases.end(), call.cases.begin(), call.cases.end());
  return cases;
}

Seconds limit_for(const OpenCalls& calls, const Timeouts& timeouts) {
  if (calls.empty()) return std::max(timeouts.build, kLeastPatience);
  return calls.begin()->second.step == "launch" ? timeouts.launch : timeouts.build;
}

Seconds waited(const OpenCalls& calls, Clock::time_point last_heard) {
  return Clock::now() - (calls.empty() ? last_heard : calls.begin()->second.began);
}

// False if the message is not about a call beginning or ending.
bool track(OpenCalls& calls, const Json& message) {
  if (message.contains("begin"))
    calls[message["begin"]] = {Clock::now(), message["step"], message["cases"]};
  if (message.contains("end")) calls.erase(message["end"].get<std::uint64_t>());
  return message.contains("begin") || message.contains("end");
}

std::string during(const OpenCalls& calls) {
  return calls.empty() ? "" : " during the " + calls.begin()->second.step;
}

}  // namespace

Reply SupervisedWorker::ask(const Json& request, const Timeouts& timeouts,
                            const std::function<void(const Json&)>& on_message) {
  using Kind = Mishap::Kind;
  OpenCalls calls;
  const auto give_up = [&](Kind kind, const std::string& what) -> Reply {
    const std::string ending = child_.stop();
    return {{},
            Mishap{kind, kind == Kind::Crash ? what + " (" + ending + ")" : what, child_.output(),
                   cases_in(calls)}};
  };
  child_.channel().send(json_text(request));
  for (Clock::time_point last_heard = Clock::now();;) {
    const std::optional<std::string> line =
        child_.channel().receive(Clock::now() + kInterruptCheck);
    if (interrupted()) return give_up(Kind::Interrupted, "interrupted");
    if (child_.channel().closed()) return give_up(Kind::Crash, "the process died" + during(calls));
    if (line) {
      last_heard = Clock::now();
      const Json message = Json::parse(*line, nullptr, false);
      if (!message.is_object())
        return give_up(Kind::Crash, "the process was corrupted" + during(calls));
      if (message.contains("done")) return {message["done"], {}};
      if (message.contains("error")) return give_up(message["kind"], message["error"]);
      if (!track(calls, message)) on_message(message);
    }
    const Seconds limit = limit_for(calls, timeouts);
    if (waited(calls, last_heard) > limit) {
      return give_up(Kind::Timeout,
                     std::format("no answer for {:g} s{}", limit.count(), during(calls)));
    }
  }
}

void open_device(SupervisedWorker& worker, const DeviceInfo& device,
                 const std::optional<ToolchainChoice>& toolchain) {
  Json request{{"open", device}};
  if (toolchain && toolchain->images.empty()) request["toolchain"] = *toolchain;
  const Reply opened = worker.ask(request);
  if (opened.mishap) throw std::runtime_error("cannot open the device: " + opened.mishap->what);
}

}  // namespace clgauge
