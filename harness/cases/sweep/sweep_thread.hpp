// One thread of a sweep: fills, launches and judges a chunk of inputs at a time.
#pragma once

#include "harness/cases/sweep/parallel_judge.hpp"
#include "harness/cases/sweep/sweep_launcher.hpp"
#include "harness/cases/sweep/trace.hpp"

namespace clgauge {

class SweepThread {
 public:
  // `rules` has an entry per member.
  SweepThread(Session& session, std::span<const SweepMember> members, std::span<const Rules> rules,
              const Inputs& inputs, const LauncherSetup& setup, std::size_t threads);

  // Runs as many of the members as `so_far` has worst cases for, and returns a tally for each.
  std::vector<Tally> run_chunk(std::uint64_t first_index, std::size_t count,
                               std::span<const Records> so_far, Tracer& tracer);
  // The output lasts until the next call.
  const ResultColumns& run_list(std::size_t member, const std::vector<Operands>& list);

  ParallelJudge& judge() { return judge_; }

 private:
  void upload(const Chunk& chunk, InputSet input_set);

  std::span<const Rules> rules_;
  const Inputs& inputs_;
  SweepLauncher launcher_;
  ParallelJudge judge_;
};

}  // namespace clgauge
