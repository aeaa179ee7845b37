// A bench and the threads that feed it and judge its results, one chunk of inputs at a time.
#pragma once

#include <deque>
#include <functional>

#include "harness/judge/trace.hpp"
#include "harness/launch/bench.hpp"

namespace clgauge {

// Runs `work(i)` for each i below `count`, each on a thread of its own.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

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

 private:
  // Divides the chunk's tiles among the threads.
  void in_slices(const Chunk& chunk,
                 const std::function<void(std::size_t thread, const Slice&)>& work);
  void upload(const Chunk& chunk, Feed feed);

  std::span<const Rules> rules_;
  const Inputs& inputs_;
  Bench bench_;
  std::deque<ChunkJudge> judges_;  // one per thread
};

}  // namespace clgauge
