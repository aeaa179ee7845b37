// Runs stretches of a sweep through the device's screen, judges on the host what that leaves in
// doubt, and keeps checking that the screen deserves to be believed.
#pragma once

#include "harness/cases/sweep/device_screen.hpp"
#include "harness/cases/sweep/parallel_judge.hpp"
#include "harness/cases/sweep/trace.hpp"

namespace clgauge {

// The device's screen failed a check, so nothing that it has settled can stand.
class ScreenFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct ScreeningSetup {
  Program program;
  std::size_t most_pieces;  // in a stretch
};

class Screening {
 public:
  // `members` and `rules` have an entry per case.
  Screening(Session& session, std::span<const SweepMember> members, std::span<const Rules> rules,
            const Inputs& inputs, ScreeningSetup setup);

  // After a stretch that left much in doubt, the next ones should go straight to the host.
  bool skips_turn();
  // A tally per case; or nothing, if the host would be quicker with this stretch. Throws
  // ScreenFailure.
  std::optional<std::vector<Tally>> run_stretch(std::uint64_t first_index, std::size_t pieces,
                                                std::span<const Tally> so_far, ParallelJudge& judge,
                                                Tracer& tracer);

 private:
  class Stretch;

  template <class Work>
  auto on_device(Work work);

  Session& session_;
  std::span<const SweepMember> members_;
  std::span<const Rules> rules_;
  const Inputs& inputs_;
  ScreeningSetup setup_;
  std::vector<const Task*> tasks_;
  std::deque<PieceFitter> fitters_;  // one per result
  std::optional<DeviceScreen> device_;

  std::size_t rests_left_ = 0;
  std::size_t last_rest_ = 0;
};

}  // namespace clgauge
