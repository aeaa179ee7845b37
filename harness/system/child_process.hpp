// This program again, as a child that may load drivers: they crash, hang and print.
#pragma once

#include <memory>

#include "harness/system/channel.hpp"
#include "harness/system/files.hpp"

namespace clgauge {

// The hidden command that a child runs.
inline constexpr std::string_view kWorkerCommand = "worker";

class ChildProcess {
 public:
  ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  Channel& channel() { return *channel_; }
  [[nodiscard]] bool running() const { return pid_ != 0; }
  // Ends the child and whatever it started. Returns how it ended, such as "Segmentation fault".
  std::string stop();
  // The end of what it printed.
  [[nodiscard]] std::string output() const;

 private:
  ScratchFolder scratch_;
  std::unique_ptr<Channel> channel_;
  int pid_ = 0;
};

// The child's first step. Throws UsageError if a ChildProcess did not start it.
void become_child(const std::filesystem::path& scratch);

// From now on SIGINT and SIGTERM only make interrupted() true.
void catch_interrupts();
bool interrupted();

}  // namespace clgauge
