// What a worker tells its parent. Any thread may call it.
#pragma once

#include <atomic>
#include <mutex>

#include "harness/model/messages.hpp"
#include "harness/system/channel.hpp"

namespace clgauge {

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

  // Gives it the task's id and options.
  void result(const Task& task, CaseResult result);
  void send(const Message& message);

 private:
  Channel& channel_;
  std::mutex mutex_;
  std::atomic<std::uint64_t> watches_ = 0;
};

}  // namespace clgauge
