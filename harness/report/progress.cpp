#include "harness/report/progress.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>

#include "harness/base/text.hpp"
#include "harness/system/host.hpp"

namespace clgauge {
namespace {

using namespace std::chrono_literals;

constexpr const char* kClearLine = "\r\033[K";

std::string duration_text(double seconds) {
  if (seconds < 100) return formatted("{:.0f} s", std::ceil(seconds));
  return seconds < 6000 ? formatted("{:.0f} min", seconds / 60)
                        : formatted("{:.1f} h", seconds / 3600);
}

}  // namespace

Progress::Progress(std::size_t total_cases)
    : total_(total_cases), on_terminal_(errors_go_to_terminal()) {
  if (on_terminal_) std::cerr << "  building the first programs";
}

Progress::~Progress() {
  if (on_terminal_) std::cerr << kClearLine;
}

void Progress::advance(double cases) {
  done_ += cases;
  const auto now = std::chrono::steady_clock::now();
  if (now - last_shown_ < (on_terminal_ ? 200ms : 15s) || done_ <= 0) return;
  last_shown_ = now;
  const double share = std::min(done_ / static_cast<double>(total_), 1.0);
  const double elapsed = std::chrono::duration<double>(now - started_).count();
  const std::string line = formatted("  {:3.0f}% of {}, {}, about {} left", std::floor(100 * share),
                                     counted(total_, "case"), counted(findings_, "finding"),
                                     duration_text(elapsed * (1 - share) / share));
  std::cerr << (on_terminal_ ? kClearLine + line : line + '\n');
}

}  // namespace clgauge
