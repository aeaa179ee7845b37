#include "harness/launch/sweep.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <set>

#include "harness/judge/conclusion.hpp"
#include "harness/launch/bench.hpp"

namespace clgauge {
namespace {

// For all threads' buffers together, should every kernel return something different.
constexpr std::size_t kBufferBudget = std::size_t{384} << 20U;
// A CPU driver is fastest while a chunk stays in cache; a GPU needs more to hide its latency.
constexpr std::size_t kLargestChunkOnCpu = 32 * kLaunchQuantum;
constexpr std::size_t kLargestChunk = 64 * kLaunchQuantum;

Feed feed_for(const Rules& rules) { return rules[0].assumes_finite ? Feed::Finite : Feed::All; }

class Sweep {
 public:
  Sweep(Session& session, std::span<const Probe> probes, const InputSettings& settings,
        std::size_t threads)
      : session_(session),
        probes_(probes),
        inputs_(*probes.front().task->what.function, *probes.front().task->what.type, settings),
        chunk_size_(chunk_size(threads)),
        chunks_((inputs_.size() + chunk_size_ - 1) / chunk_size_),
        threads_(std::clamp<std::size_t>(chunks_ / 2, 1, threads)),
        tallies_(probes.size()) {
    Capabilities device = session.info.capabilities;
    if (inputs_.function().name == "ilogb")
      device.ilogb = read_ilogb_macros(session, *probes.front().task);
    for (const Probe& probe : probes) {
      rules_.push_back(rules_for(inputs_.function(), inputs_.type(), device,
                                 BuildOptions::parse(probe.task->options)));
      tasks_.push_back(probe.task);
    }
  }

  void run() {
    std::deque<Station> stations;
    {
      const Watch watch = session_.parent.watch(Step::Launch, tasks_);
      const bool compare_on_device = !session_.on_cpu() && chunks_ > 2 && probes_.size() > 1;
      for (std::size_t i = 0; i < threads_; ++i) {
        stations.emplace_back(session_, probes_, inputs_, chunk_size_, compare_on_device);
      }
    }
    // The first chunk goes alone: drivers compile on a first launch, and it sets a worst case that
    // spares the other threads most of their MPFR calls.
    if (chunks_ > 0) run_chunk(stations.front(), next_chunk_++);
    std::vector<std::future<void>> helpers;
    for (std::size_t i = 1; i < threads_; ++i) {
      helpers.push_back(std::async(std::launch::async, [&, i] { run_chunks(stations[i]); }));
    }
    run_chunks(stations.front());
    for (std::future<void>& helper : helpers) helper.get();

    std::vector<CaseResult> results;
    for (std::size_t probe = 0; probe < probes_.size(); ++probe) {
      const Relaunch relaunch = [&](const std::vector<Operands>& list) -> const Output& {
        return run_list(stations.front(), probe, list);
      };
      results.push_back(
          conclude(*tasks_[probe], rules_[probe], inputs_, tallies_[probe], relaunch));
    }
    {
      const Watch watch = session_.parent.watch(Step::Launch, tasks_);
      stations.clear();
    }
    for (const CaseResult& result : results) session_.parent.result(result);
  }

 private:
  // What one thread works with.
  struct Station {
    Station(Session& session, std::span<const Probe> probes, const Inputs& inputs,
            std::size_t capacity, bool compare_on_device)
        : bench(session, probes, inputs, capacity, compare_on_device), judge(inputs) {}
    Bench bench;
    ChunkJudge judge;
  };

  [[nodiscard]] std::size_t chunk_size(std::size_t threads) const {
    const Function& function = inputs_.function();
    const std::size_t buffers =
        (probes_.size() + 1) * function.results().size() + 2 * function.arity();
    const std::size_t affordable =
        kBufferBudget / threads / buffers / std::max(inputs_.type().bytes, kInt.bytes);
    const std::size_t wanted = std::min<std::uint64_t>(
        {affordable, inputs_.size(), session_.on_cpu() ? kLargestChunkOnCpu : kLargestChunk});
    return std::max(round_up(wanted, kLaunchQuantum), kLaunchQuantum);
  }

  static void upload(Station& station, const Chunk& chunk, Feed feed) {
    if (feed == Feed::Finite) station.judge.copy_finite_inputs(chunk, station.bench.inputs(feed));
    station.bench.upload(feed, chunk.count);
  }

  const Output& run_list(Station& station, std::size_t probe, const std::vector<Operands>& list) {
    const WritableColumns& columns = station.bench.inputs(Feed::All);
    for (std::size_t i = 0; i < list.size(); ++i) inputs_.store(columns, i, list[i]);
    station.bench.forget_outputs();
    upload(station, {0, list.size(), readable(columns)}, feed_for(rules_[probe]));
    return station.bench.launch(probe, feed_for(rules_[probe]), list.size());
  }

  void run_chunks(Station& station) {
    try {
      for (std::uint64_t chunk = next_chunk_++; chunk < chunks_; chunk = next_chunk_++)
        run_chunk(station, chunk);
    } catch (...) {
      next_chunk_ = chunks_;
      throw;
    }
  }

  void run_chunk(Station& station, std::uint64_t number) {
    const std::uint64_t first_index = number * chunk_size_;
    const std::size_t count = std::min<std::uint64_t>(chunk_size_, inputs_.size() - first_index);
    const WritableColumns& columns = station.bench.inputs(Feed::All);
    inputs_.fill(first_index, count, columns);
    const Chunk chunk{first_index, count, readable(columns)};
    station.bench.forget_outputs();

    // Cases with the same rules and the same output are judged once.
    std::vector<Judging> judgings;
    std::vector<std::size_t> judging_of;
    std::set<Feed> uploaded;
    for (std::size_t probe = 0; probe < probes_.size(); ++probe) {
      const Feed feed = feed_for(rules_[probe]);
      if (uploaded.insert(feed).second) upload(station, chunk, feed);
      const Output& output = station.bench.launch(probe, feed, count);
      const auto twin = std::ranges::find_if(judgings, [&](const Judging& other) {
        return other.output == &output && *other.rules == rules_[probe];
      });
      judging_of.push_back(static_cast<std::size_t>(twin - judgings.begin()));
      const bool is_new = twin == judgings.end();
      if (is_new) judgings.push_back({&rules_[probe], &output, {}});
      seed_records(judgings[judging_of.back()].tally, probe, is_new);
    }
    station.judge.judge(chunk, judgings);
    merge(judgings, judging_of);
    session_.parent.progress(static_cast<double>(count * probes_.size()) /
                             static_cast<double>(inputs_.size()));
  }

  // A shared judging starts from the mildest records of its cases, so that it misses no case's next
  // one, and so that merging a record that still stands changes nothing.
  void seed_records(Tally& shared, std::size_t probe, bool is_first) {
    const std::scoped_lock lock(mutex_);
    for (const auto record : {&Tally::largest_error, &Tally::worst_failure}) {
      if (is_first || (shared.*record).is_worse_than(tallies_[probe].*record))
        shared.*record = tallies_[probe].*record;
    }
  }

  void merge(const std::vector<Judging>& judgings, const std::vector<std::size_t>& judging_of) {
    const std::scoped_lock lock(mutex_);
    for (std::size_t probe = 0; probe < probes_.size(); ++probe)
      tallies_[probe].merge(judgings[judging_of[probe]].tally);
  }

  Session& session_;
  std::span<const Probe> probes_;
  Inputs inputs_;
  std::size_t chunk_size_;
  std::uint64_t chunks_;
  std::size_t threads_;
  std::vector<const Task*> tasks_;
  std::vector<Rules> rules_;
  std::atomic<std::uint64_t> next_chunk_ = 0;
  std::mutex mutex_;
  std::vector<Tally> tallies_;
};

}  // namespace

void sweep(Session& session, std::span<const Probe> probes, const InputSettings& settings,
           std::size_t threads) {
  // A CPU driver computes on the same cores; one more thread uses them while the others wait for
  // it.
  Sweep(session, probes, settings, threads > 1 && session.on_cpu() ? threads + 1 : threads).run();
}

}  // namespace clgauge
