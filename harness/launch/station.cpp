#include "harness/launch/station.hpp"

#include <set>

namespace clgauge {

Station::Station(Session& session, std::span<const Probe> probes, std::span<const Rules> rules,
                 const Inputs& inputs, const BenchSetup& setup, std::size_t threads)
    : rules_(rules),
      inputs_(inputs),
      bench_(session, probes, inputs, setup),
      jury_(inputs, rules, threads) {}

void Station::upload(const Chunk& chunk, Feed feed) {
  if (feed == Feed::Finite) jury_.copy_finite_inputs(chunk, bench_.inputs(feed));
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
  const Chunk chunk = jury_.fill(first_index, count, bench_.inputs(Feed::All));
  bench_.forget_outputs();
  std::vector<const Output*> outputs;
  std::set<Feed> uploaded;
  for (std::size_t probe = 0; probe < so_far.size(); ++probe) {
    const Feed feed = feed_for(rules_[probe]);
    if (uploaded.insert(feed).second) upload(chunk, feed);
    outputs.push_back(&bench_.launch(probe, feed, count));
    tracer.collect(probe, first_index, count, *outputs.back());
  }
  return jury_.judge(chunk, outputs, so_far);
}

}  // namespace clgauge
