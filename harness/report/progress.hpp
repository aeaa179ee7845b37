// Shows how far a device's run has come, on standard error.
#pragma once

#include <chrono>
#include <cstddef>

namespace clgauge {

// On a terminal, one line that changes; elsewhere, a plain line now and then.
class Progress {
 public:
  explicit Progress(std::size_t total_cases);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance(double cases);
  void add_finding() { ++findings_; }

 private:
  std::size_t total_;
  double done_ = 0;
  std::size_t findings_ = 0;
  bool on_terminal_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point last_shown_ = started_;
};

}  // namespace clgauge
