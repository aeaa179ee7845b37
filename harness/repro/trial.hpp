// Builds and launches one specimen in a worker process, and brings back all that the driver gave.
#pragma once

#include "harness/isolate/supervised_worker.hpp"
#include "harness/repro/specimen.hpp"

namespace clgauge {

struct Session;

struct Trial {
  enum class Ending : std::uint8_t {
    Ran,
    BuildFailed,
    LaunchFailed,
    Crashed,
    TimedOut,
    DoesNotFit
  };
  Ending ending = Ending::Ran;
  std::string what{};  // in words, unless it ran
  std::string log{};
  std::string binary{};
  Readback readback{};
};

// Asking for the binary makes some drivers compile again.
Trial run_trial(SupervisedWorker& worker, const Specimen& specimen, const Timeouts& timeouts,
                bool keeps_binary);

// The worker's side. It keeps the last program, since most trials change only the inputs.
class TrialServer {
 public:
  Json serve(Session& session, const Json& request);

 private:
  struct Built;
  std::shared_ptr<Built> last_;
};

}  // namespace clgauge
