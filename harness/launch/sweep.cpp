#include "harness/launch/sweep.hpp"

#include <algorithm>
#include <atomic>

#include "harness/judge/conclusion.hpp"
#include "harness/launch/station.hpp"

namespace clgauge {
namespace {

// For all stations' buffers together, should every kernel return something different.
constexpr std::size_t kBufferBudget = std::size_t{512} << 20U;

// How a sweep is spread over threads.
struct Layout {
  std::size_t stations;
  std::size_t threads_per_station;
  std::size_t largest_chunk;
};

// A CPU driver is fastest while a chunk stays in cache. It computes on the same cores, and one more
// station uses them while the others wait for it. A GPU driver takes its calls one at a time, so it
// gets few and large ones, from just enough stations to overlap copying, computing and judging.
Layout layout_for(const Session& session, std::size_t cores) {
  if (session.on_cpu()) return {cores > 1 ? cores + 1 : 1, 1, 32 * kLaunchQuantum};
  const std::size_t stations = std::min<std::size_t>(cores, 4);
  return {stations, (cores + stations - 1) / stations, 256 * kLaunchQuantum};
}

class Sweep {
 public:
  Sweep(Session& session, std::span<const Probe> probes, const InputSettings& settings,
        std::size_t cores)
      : session_(session),
        probes_(probes),
        inputs_(*probes.front().task->what.function, *probes.front().task->what.type, settings),
        layout_(layout_for(session, cores)),
        chunk_size_(chunk_size()),
        chunks_((inputs_.size() + chunk_size_ - 1) / chunk_size_),
        tallies_(probes.size()),
        tracer_(inputs_, probes.size()) {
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
    std::deque<Station> stations = open_stations();
    // The first chunk goes alone: drivers compile on a first launch, and it sets a worst case that
    // spares the other stations most of their MPFR calls.
    if (chunks_ > 0) run_chunk(stations.front(), next_chunk_++);
    in_parallel(stations.size(), [&](std::size_t i) { run_chunks(stations[i]); });

    std::vector<CaseResult> results;
    for (std::size_t probe = 0; probe < probes_.size(); ++probe) {
      const Relaunch relaunch = [&](const std::vector<Operands>& list) -> const Output& {
        return stations.front().run_list(probe, list);
      };
      results.push_back(
          conclude(*tasks_[probe], rules_[probe], inputs_, tallies_[probe], relaunch));
      results.back().trace = name_of_sent(tracer_.trace(probe, rules_[probe][0]));
    }
    {
      const Watch watch = session_.parent.watch(Step::Launch, tasks_);
      stations.clear();
    }
    for (const CaseResult& result : results) session_.parent.result(result);
  }

 private:
  [[nodiscard]] std::size_t chunk_size() const {
    const Function& function = inputs_.function();
    const std::size_t buffers =
        (probes_.size() + 1) * function.results().size() + 2 * function.arity();
    const std::size_t affordable =
        kBufferBudget / layout_.stations / buffers / std::max(inputs_.type().bytes, kInt.bytes);
    const std::size_t wanted =
        std::min<std::uint64_t>({affordable, inputs_.size(), layout_.largest_chunk});
    return std::max(round_up(wanted, kLaunchQuantum), kLaunchQuantum);
  }

  std::deque<Station> open_stations() {
    const Watch watch = session_.parent.watch(Step::Launch, tasks_);
    const BenchSize size{chunk_size_, !session_.on_cpu() && chunks_ > 2 && probes_.size() > 1};
    std::deque<Station> stations;
    while (stations.size() < std::clamp<std::uint64_t>(chunks_ / 2, 1, layout_.stations)) {
      stations.emplace_back(session_, probes_, rules_, inputs_, size, layout_.threads_per_station);
    }
    return stations;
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
    const std::vector<Tally> found = station.run_chunk(first_index, count, records(), tracer_);
    session_.parent.progress(static_cast<double>(count * probes_.size()) /
                             static_cast<double>(inputs_.size()));
    const std::scoped_lock lock(mutex_);
    for (std::size_t probe = 0; probe < probes_.size(); ++probe)
      tallies_[probe].merge(found[probe]);
  }

  std::string name_of_sent(const Trace& trace) {
    const auto [entry, is_new] = trace_names_.try_emplace(trace);
    if (is_new && !trace.empty()) entry->second = session_.parent.trace(trace);
    return entry->second;
  }

  std::vector<Records> records() {
    std::vector<Records> so_far(tallies_.size());
    const std::scoped_lock lock(mutex_);
    std::ranges::transform(tallies_, so_far.begin(), &Tally::records);
    return so_far;
  }

  Session& session_;
  std::span<const Probe> probes_;
  Inputs inputs_;
  Layout layout_;
  std::size_t chunk_size_;
  std::uint64_t chunks_;
  std::vector<const Task*> tasks_;
  std::vector<Rules> rules_;
  std::atomic<std::uint64_t> next_chunk_ = 0;
  std::mutex mutex_;
  std::vector<Tally> tallies_;
  Tracer tracer_;
  std::map<Trace, std::string> trace_names_;
};

}  // namespace

void sweep(Session& session, std::span<const Probe> probes, const InputSettings& settings,
           std::size_t cores) {
  Sweep(session, probes, settings, cores).run();
}

}  // namespace clgauge
