#include "harness/launch/station.hpp"

#include <algorithm>
#include <future>
#include <set>

namespace clgauge {

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::vector<std::future<void>> helpers;
  for (std::size_t i = 1; i < count; ++i)
    helpers.push_back(std::async(std::launch::async, work, i));
  work(0);
  for (std::future<void>& helper : helpers) helper.get();
}

Station::Station(Session& session, std::span<const Probe> probes, std::span<const Rules> rules,
                 const Inputs& inputs, const BenchSetup& setup, std::size_t threads)
    : rules_(rules), inputs_(inputs), bench_(session, probes, inputs, setup) {
  while (judges_.size() < threads) judges_.emplace_back(inputs);
}

void Station::in_slices(const Chunk& chunk,
                        const std::function<void(std::size_t, const Slice&)>& work) {
  const std::size_t length =
      round_up((chunk.count + judges_.size() - 1) / judges_.size(), kLaunchQuantum);
  in_parallel((chunk.count + length - 1) / length, [&](std::size_t thread) {
    work(thread, {thread * length, std::min(chunk.count, (thread + 1) * length)});
  });
}

void Station::upload(const Chunk& chunk, Feed feed) {
  if (feed == Feed::Finite) {
    const WritableColumns finite = bench_.inputs(feed);
    in_slices(chunk, [&](std::size_t thread, const Slice& slice) {
      judges_[thread].copy_finite_inputs(chunk, slice, finite);
    });
  }
  bench_.upload(feed, chunk.count);
}

const Output& Station::run_list(std::size_t probe, const std::vector<Operands>& list) {
  const WritableColumns columns = bench_.inputs(Feed::All);
  for (std::size_t i = 0; i < list.size(); ++i) inputs_.store(columns, i, list[i]);
  bench_.forget_outputs();
  upload({0, list.size(), readable(columns)}, feed_for(rules_[probe]));
  return bench_.launch(probe, feed_for(rules_[probe]), list.size());
}

std::vector<Tally> Station::run_chunk(std::uint64_t first_index, std::size_t count,
                                      std::span<const Records> so_far, Tracer& tracer) {
  const WritableColumns columns = bench_.inputs(Feed::All);
  const Chunk chunk{first_index, count, readable(columns)};
  in_slices(chunk, [&](std::size_t /*thread*/, const Slice& slice) {
    inputs_.fill(first_index + slice.begin, slice.end - slice.begin,
                 inputs_.advanced(columns, slice.begin));
  });
  bench_.forget_outputs();

  // Cases with the same rules and the same output are judged once. They start from the mildest of
  // their records, so that none's next is missed, and merging one that still stands is harmless.
  std::vector<Judging> judgings;
  std::vector<std::size_t> judging_of;
  std::set<Feed> uploaded;
  for (std::size_t probe = 0; probe < so_far.size(); ++probe) {
    const Feed feed = feed_for(rules_[probe]);
    if (uploaded.insert(feed).second) upload(chunk, feed);
    const Output& output = bench_.launch(probe, feed, count);
    tracer.collect(probe, first_index, count, output);
    const auto twin = std::ranges::find_if(judgings, [&](const Judging& other) {
      return other.output == &output && *other.rules == rules_[probe];
    });
    judging_of.push_back(static_cast<std::size_t>(twin - judgings.begin()));
    if (twin == judgings.end()) {
      judgings.push_back({&rules_[probe], &output, {.records = so_far[probe]}});
    } else {
      twin->tally.records.keep_milder(so_far[probe]);
    }
  }

  std::vector<std::vector<Judging>> by_thread(judges_.size(), judgings);
  in_slices(chunk, [&](std::size_t thread, const Slice& slice) {
    judges_[thread].judge(chunk, slice, by_thread[thread]);
  });
  std::vector<Tally> tallies(so_far.size());
  for (std::size_t probe = 0; probe < so_far.size(); ++probe) {
    for (const std::vector<Judging>& judged : by_thread)
      tallies[probe].merge(judged[judging_of[probe]].tally);
  }
  return tallies;
}

}  // namespace clgauge
