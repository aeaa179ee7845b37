#include "harness/launch/sweep.hpp"

#include <algorithm>
#include <atomic>

#include "harness/judge/conclusion.hpp"
#include "harness/judge/diagnosis.hpp"
#include "harness/launch/station.hpp"
#include "harness/search/search.hpp"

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

// Scalar cases run their first chunk in work-groups of one too, where that can make a difference.
std::vector<Probe> with_solitary_twins(std::span<const Probe> probes, const DeviceInfo& device) {
  std::vector<Probe> all(probes.begin(), probes.end());
  if (!vectorises_across_work_items(device)) return all;
  for (const Probe& probe : probes) {
    if (probe.task->what.width == 1) all.push_back({probe.task, probe.program, true});
  }
  return all;
}

class Sweep {
 public:
  Sweep(Session& session, std::span<const Probe> probes, const InputSettings& settings,
        std::size_t cores)
      : session_(session),
        cases_(probes.size()),
        probes_(with_solitary_twins(probes, session.info)),
        inputs_(*probes.front().task->what.function, *probes.front().task->what.type, settings),
        layout_(layout_for(session, cores)),
        chunk_size_(chunk_size()),
        tallies_(probes_.size()),
        searched_(cases_),
        tracer_(inputs_, probes_.size()) {
    Capabilities device = session.info.capabilities;
    if (inputs_.function().name == "ilogb")
      device.ilogb = read_ilogb_macros(session, *probes.front().task);
    for (const Probe& probe : probes_) {
      rules_.push_back(rules_for(inputs_.function(), inputs_.type(), device,
                                 BuildOptions::parse(probe.task->options)));
      tasks_.push_back(probe.task);
    }
    const bool searches =
        settings.search_seconds > 0 && inputs_.size() > 0 && !inputs_.holds_every_value();
    for (std::size_t probe = 0; searches && probe < cases_; ++probe) {
      const SearchResult found =
          search(session, probes_[probe], rules_[probe], inputs_, settings, cores);
      inputs_.append(found.inputs);
      searched_[probe] = found.tried;
    }
    chunks_ = (inputs_.size() + chunk_size_ - 1) / chunk_size_;
  }

  void run() {
    std::deque<Station> stations = open_stations();
    // The first chunk goes alone: drivers compile on a first launch, and it sets a worst case that
    // spares the other stations most of their MPFR calls.
    if (chunks_ > 0) run_chunk(stations.front(), next_chunk_++);
    in_parallel(stations.size(), [&](std::size_t i) { run_chunks(stations[i]); });

    const std::vector<CaseResult> results = conclusions(stations.front());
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
        (probes_.size() + 1) * function.results().size() + 3 * function.arity();
    const std::size_t affordable =
        kBufferBudget / layout_.stations / buffers / std::max(inputs_.type().bytes, kInt.bytes);
    const auto wanted =
        std::min<std::uint64_t>({affordable, inputs_.size(), layout_.largest_chunk});
    return std::max(round_up(wanted, kLaunchQuantum), kLaunchQuantum);
  }

  std::vector<CaseResult> conclusions(Station& station) {
    std::vector<CaseResult> results;
    for (std::size_t probe = 0; probe < probes_.size(); ++probe) {
      const Relaunch relaunch = [&](const std::vector<Operands>& list) -> const Output& {
        return station.run_list(probe, list);
      };
      CaseResult result =
          conclude(*tasks_[probe], rules_[probe], inputs_, tallies_[probe], relaunch);
      if (probe < cases_) {
        result.trace = name_of_sent(tracer_.trace(probe, rules_[probe][0]));
        result.searched = searched_[probe];
        results.push_back(std::move(result));
        continue;
      }
      CaseResult& in_groups = *std::ranges::find(results, result.id, &CaseResult::id);
      if (is_finding(result.status) && !is_finding(in_groups.status)) {
        in_groups = std::move(result);
        in_groups.diagnosis = only_in_solitary_groups(in_groups.diagnosis);
      }
    }
    return results;
  }

  std::deque<Station> open_stations() {
    const Watch watch = session_.parent.watch(Step::Launch, tasks_);
    const bool compare_on_device = !session_.on_cpu() && chunks_ > 2 && cases_ > 1;
    std::deque<Station> stations;
    while (stations.size() < std::clamp<std::uint64_t>(chunks_ / 2, 1, layout_.stations)) {
      stations.emplace_back(session_, probes_, rules_, inputs_,
                            BenchSetup{chunk_size_, compare_on_device, stations.empty()},
                            layout_.threads_per_station);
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
    const std::vector<Tally> found = station.run_chunk(
        first_index, count, records(number == 0 ? probes_.size() : cases_), tracer_);
    session_.parent.progress(static_cast<double>(count * cases_) /
                             static_cast<double>(inputs_.size()));
    const std::scoped_lock lock(mutex_);
    for (std::size_t probe = 0; probe < found.size(); ++probe) tallies_[probe].merge(found[probe]);
  }

  std::string name_of_sent(const Trace& trace) {
    const auto [entry, is_new] = trace_names_.try_emplace(trace);
    if (is_new && !trace.empty()) entry->second = session_.parent.trace(trace);
    return entry->second;
  }

  std::vector<Records> records(std::size_t probes) {
    std::vector<Records> so_far(probes);
    const std::scoped_lock lock(mutex_);
    std::ranges::transform(std::span(tallies_).first(probes), so_far.begin(), &Tally::records);
    return so_far;
  }

  Session& session_;
  std::size_t cases_;
  std::vector<Probe> probes_;  // one per case, then the solitary twins
  Inputs inputs_;
  Layout layout_;
  std::size_t chunk_size_;
  std::uint64_t chunks_ = 0;
  std::vector<const Task*> tasks_;
  std::vector<Rules> rules_;
  std::atomic<std::uint64_t> next_chunk_ = 0;
  std::mutex mutex_;
  std::vector<Tally> tallies_;
  std::vector<std::uint64_t> searched_;
  Tracer tracer_;
  std::map<Trace, std::string> trace_names_;
};

}  // namespace

void sweep(Session& session, std::span<const Probe> probes, const InputSettings& settings,
           std::size_t cores) {
  Sweep(session, probes, settings, cores).run();
}

}  // namespace clgauge
