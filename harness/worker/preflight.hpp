// Asks a device, before a job, what its claims cannot be trusted to tell.
#pragma once

#include "harness/launch/session.hpp"

namespace clgauge {

// No later case would fare better, so the device's run ends.
class UnusableImage : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Preflight {
 public:
  // Reports as skipped the tasks whose toolchain the device does not take, whose doubles it lacks
  // after all, or whose FPGA flag has no effect. Returns the others.
  Job admitted(Session& session, const Job& job);

 private:
  std::optional<std::string> objection(Session& session, const Task& task);

  std::optional<bool> loads_images_;
  std::optional<bool> has_doubles_;
  std::map<std::string, std::optional<std::string>> flag_objections_;  // by options
};

}  // namespace clgauge
