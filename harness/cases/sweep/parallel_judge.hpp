// The threads that share the host's work on a chunk.
#pragma once

#include <deque>
#include <functional>

#include "harness/cases/sweep/chunk_judge.hpp"

namespace clgauge {

class ParallelJudge {
 public:
  // `rules` has an entry per member.
  ParallelJudge(const Inputs& inputs, std::span<const Rules> rules, std::size_t threads);

  [[nodiscard]] Chunk fill(std::uint64_t first_index, std::size_t count,
                           const WritableColumns& columns);
  // A lane group for each tile.
  void fill_drawn(std::uint64_t first_index, std::size_t count, const WritableColumns& columns);
  void copy_finite_inputs(const Chunk& chunk, const WritableColumns& to);
  // A tally for each output, which is of the member at the same place. `so_far` are the worst
  // cases.
  std::vector<Tally> judge(const Chunk& chunk, std::span<const ResultColumns* const> outputs,
                           std::span<const Records> so_far);

 private:
  void in_slices(std::size_t count,
                 const std::function<void(std::size_t thread, const Slice&)>& work);

  const Inputs& inputs_;
  std::span<const Rules> rules_;
  std::deque<ChunkJudge> judges_;  // one per thread
};

}  // namespace clgauge
