#include "harness/cases/sweep/parallel_judge.hpp"

#include <algorithm>

#include "harness/base/parallel.hpp"

namespace clgauge {

ParallelJudge::ParallelJudge(const Inputs& inputs, std::span<const Rules> rules,
                             std::size_t threads)
    : inputs_(inputs), rules_(rules) {
  while (judges_.size() < threads) judges_.emplace_back(inputs);
}

// A thread takes the next slice when it is free, as slices differ much in cost.
void ParallelJudge::in_slices(std::size_t count,
                              const std::function<void(std::size_t, const Slice&)>& work) {
  constexpr std::size_t kLength = 4 * kPieceSize;
  std::atomic<std::size_t> next = 0;
  in_parallel(std::min(judges_.size(), (count + kLength - 1) / kLength), [&](std::size_t thread) {
    for (std::size_t begin = 0; (begin = next.fetch_add(kLength)) < count;)
      work(thread, {begin, std::min(count, begin + kLength)});
  });
}

Chunk ParallelJudge::fill(std::uint64_t first_index, std::size_t count,
                          const WritableColumns& columns) {
  in_slices(count, [&](std::size_t /*thread*/, const Slice& slice) {
    inputs_.fill(first_index + slice.begin, slice.end - slice.begin,
                 inputs_.advanced(columns, slice.begin));
  });
  return {first_index, count, readable(columns)};
}

void ParallelJudge::fill_drawn(std::uint64_t first_index, std::size_t count,
                               const WritableColumns& columns) {
  in_slices(count, [&](std::size_t /*thread*/, const Slice& slice) {
    for (std::size_t i = slice.begin; i < slice.end; i += kTileSize)
      inputs_.fill_drawn(first_index + i, inputs_.advanced(columns, i / kTileSize * kLaneGroup));
  });
}

void ParallelJudge::copy_finite_inputs(const Chunk& chunk, const WritableColumns& to) {
  in_slices(chunk.count, [&](std::size_t thread, const Slice& slice) {
    judges_[thread].copy_finite_inputs(chunk, slice, to);
  });
}

std::vector<Tally> ParallelJudge::judge(const Chunk& chunk,
                                        std::span<const ResultColumns* const> outputs,
                                        std::span<const Records> so_far) {
  // Cases with the same rules and the same output are judged once. They start from the mildest of
  // their records, so that none's next is missed, and merging one that still stands is harmless.
  std::vector<Judging> judgings;
  std::vector<std::size_t> judging_of;
  for (std::size_t member = 0; member < outputs.size(); ++member) {
    const auto twin = std::ranges::find_if(judgings, [&](const Judging& other) {
      return other.output == outputs[member] && *other.rules == rules_[member];
    });
    judging_of.push_back(static_cast<std::size_t>(twin - judgings.begin()));
    if (twin == judgings.end()) {
      judgings.push_back({&rules_[member], outputs[member], {.records = so_far[member]}});
    } else {
      twin->tally.records.keep_milder(so_far[member]);
    }
  }

  std::vector<std::vector<Judging>> by_thread(judges_.size(), judgings);
  in_slices(chunk.count, [&](std::size_t thread, const Slice& slice) {
    judges_[thread].judge(chunk, slice, by_thread[thread]);
  });
  std::vector<Tally> tallies(outputs.size());
  for (std::size_t member = 0; member < outputs.size(); ++member) {
    for (const std::vector<Judging>& judged : by_thread)
      tallies[member].merge(judged[judging_of[member]].tally);
  }
  return tallies;
}

}  // namespace clgauge
