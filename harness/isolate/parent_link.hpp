// What a worker tells its parent. Any thread may call it.
#pragma once

#include <atomic>
#include <mutex>
#include <span>

#include "harness/isolate/channel.hpp"
#include "harness/plan/jobs.hpp"
#include "harness/record/results.hpp"

namespace clgauge {

enum class Step : std::uint8_t { Build, FirstLaunch, Launch };

using Tasks = std::span<const Task* const>;

class ParentLink;

// Spans a call into the driver, so that the parent knows whom to blame for a crash or a hang.
class Watch {
 public:
  Watch(ParentLink& link, std::uint64_t number) : link_(link), number_(number) {}
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

 private:
  ParentLink& link_;
  std::uint64_t number_;
};

class ParentLink {
 public:
  explicit ParentLink(Channel& channel) : channel_(channel) {}

  [[nodiscard]] Watch watch(Step step, Tasks tasks);
  [[nodiscard]] Watch watch(Step step, const Task& task);
  // The share of a case's sweep that has just been done, summed over cases.
  void progress(double cases);
  void result(const CaseResult& result);
  // Returns the name by which results refer to it.
  std::string trace(const Trace& trace);
  // Of a literal case whose calls run one by one.
  void next_call(const Example& call);
  void note(const std::string& text);
  void send(const std::string& line);

 private:
  Channel& channel_;
  std::mutex mutex_;
  std::atomic<std::uint64_t> watches_ = 0;
};

}  // namespace clgauge
