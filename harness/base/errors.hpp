// The two ways in which a command stops early, and the exit statuses.
#pragma once

#include <cstdint>
#include <stdexcept>

namespace clgauge {

enum class ExitStatus : std::uint8_t { Clean = 0, Findings = 1, BadUsage = 2, CouldNotRun = 3 };

// The user's command or file is wrong. Any other exception means the job could not be done.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace clgauge
