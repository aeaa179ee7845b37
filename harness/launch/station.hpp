// A bench and the threads that feed it and judge its results, one chunk of inputs at a time.
#pragma once

#include "harness/judge/jury.hpp"
#include "harness/judge/trace.hpp"
#include "harness/launch/bench.hpp"

namespace clgauge {

class Station {
 public:
  // `rules` has an entry per probe.
  Station(Session& session, std::span<const Probe> probes, std::span<const Rules> rules,
          const Inputs& inputs, const BenchSetup& setup, std::size_t threads);

  // Runs as many of the probes as `so_far` has worst cases for, and returns a tally for each.
  std::vector<Tally> run_chunk(std::uint64_t first_index, std::size_t count,
                               std::span<const Records> so_far, Tracer& tracer);
  // The output lasts until the next call.
  const Output& run_list(std::size_t probe, const std::vector<Operands>& list);

  Jury& jury() { return jury_; }

 private:
  void upload(const Chunk& chunk, Feed feed);

  std::span<const Rules> rules_;
  const Inputs& inputs_;
  Bench bench_;
  Jury jury_;
};

}  // namespace clgauge
