#include "harness/launch/sweep.hpp"

#include <algorithm>
#include <atomic>

#include "harness/judge/conclusion.hpp"
#include "harness/judge/diagnosis.hpp"
#include "harness/launch/screen_program.hpp"
#include "harness/launch/screening.hpp"
#include "harness/launch/station.hpp"
#include "harness/launch/sweep_layout.hpp"
#include "harness/parallel.hpp"
#include "harness/search/search.hpp"

namespace clgauge {
namespace {

// A shorter stretch is not worth the calls that screening it takes.
constexpr std::size_t kFewestPieces = 64;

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
        tasks_(tasks_of_probes(probes_)),
        inputs_(*probes.front().task->what.function, *probes.front().task->what.type, settings),
        screen_(build_device_screen(session, tasks_, inputs_)),
        layout_(lay_out_sweep(session, inputs_, probes_.size(), screen_() != nullptr, cores)),
        tallies_(probes_.size()),
        searched_(cases_),
        tracer_(inputs_, probes_.size()) {
    Capabilities device = session.info.capabilities;
    if (inputs_.function().name == "ilogb")
      device.ilogb = read_ilogb_macros(session, *probes.front().task);
    for (const Probe& probe : probes_) {
      rules_.push_back(rules_for(inputs_.function(), inputs_.type(), device,
                                 BuildOptions::parse(probe.task->options)));
    }
    const bool searches =
        settings.search_seconds > 0 && inputs_.size() > 0 && !inputs_.enumeration();
    for (std::size_t probe = 0; searches && probe < cases_; ++probe) {
      const SearchResult found =
          search(session, probes_[probe], rules_[probe], inputs_, settings, cores);
      inputs_.append(found.inputs);
      searched_[probe] = found.tried;
    }
  }

  void run() {
    std::deque<Station> stations = open_stations();
    // The first inputs go alone: drivers compile on a first launch, and they set a worst case that
    // spares the other stations most of their MPFR calls.
    next_index_ = screen_() != nullptr ? round_up(screened_indices(inputs_)[0], kPieceSize)
                                       : layout_.chunk_size;
    run_on_host(stations.front(), 0, std::min(next_index_.load(), inputs_.size()));
    try {
      in_parallel(stations.size(), [&](std::size_t i) { run_stretches(stations[i]); });
    } catch (const Distrust&) {
      session_.parent.progress(-progress_);
      throw;
    }

    const std::vector<CaseResult> results = conclusions(stations.front());
    {
      const Watch watch = session_.parent.watch(Step::Launch, tasks_);
      stations.clear();
    }
    for (const CaseResult& result : results) session_.parent.result(result);
  }

 private:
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
      } else if (is_finding(result.status)) {
        add_lone_symptoms(in_groups.symptoms, result.symptoms);
      }
    }
    return results;
  }

  // A fault in large groups must not hide from a baseline one that only a lone work-item shows.
  static void add_lone_symptoms(std::vector<PlacedSymptom>& in_groups,
                                const std::vector<PlacedSymptom>& alone) {
    for (PlacedSymptom lone : alone) {
      if (std::ranges::any_of(in_groups, [&](const PlacedSymptom& known) {
            return known.kind == lone.kind && known.place.contains(lone.place) &&
                   known.off >= lone.off;
          }))
        continue;
      lone.kind.insert(0, "lone ");
      in_groups.push_back(std::move(lone));
    }
  }

  std::deque<Station> open_stations() {
    const Watch watch = session_.parent.watch(Step::Launch, tasks_);
    const std::uint64_t chunks = (inputs_.size() + layout_.chunk_size - 1) / layout_.chunk_size;
    const bool compare_on_device = !session_.on_cpu() && chunks > 2 && cases_ > 1;
    std::deque<Station> stations;
    while (stations.size() < std::clamp<std::uint64_t>(chunks / 2, 1, layout_.stations)) {
      stations.emplace_back(session_, probes_, rules_, inputs_,
                            BenchSetup{layout_.chunk_size, compare_on_device, stations.empty()},
                            layout_.threads_per_station);
    }
    return stations;
  }

  void run_stretches(Station& station) {
    try {
      std::optional<Screening> screening;
      if (screen_() != nullptr) {
        screening.emplace(session_, std::span(probes_).first(cases_),
                          std::span(rules_).first(cases_), inputs_,
                          ScreeningSetup{screen_, layout_.stretch_size / kPieceSize});
      }
      for (std::uint64_t first = 0;
           (first = next_index_.fetch_add(layout_.stretch_size)) < inputs_.size();) {
        const std::uint64_t end = std::min(first + layout_.stretch_size, inputs_.size());
        if (screening && !screening->skips_turn()) {
          const std::size_t pieces =
              (std::clamp(screened_indices(inputs_)[1], first, end) - first) / kPieceSize;
          screen(station, *screening, first, pieces);
          first += pieces * kPieceSize;
        }
        run_on_host(station, first, end);
      }
    } catch (...) {
      next_index_ = inputs_.size();
      throw;
    }
  }

  // Halves the stretch until the device takes a part, or the part is too short for it.
  void screen(Station& station, Screening& screening, std::uint64_t first, std::size_t pieces) {
    if (pieces < kFewestPieces) return run_on_host(station, first, first + pieces * kPieceSize);
    const auto found =
        screening.run_stretch(first, pieces, tallies_of_cases(), station.jury(), tracer_);
    if (found) return add(*found, pieces * kPieceSize);
    screen(station, screening, first, pieces / 2);
    screen(station, screening, first + pieces / 2 * kPieceSize, pieces - pieces / 2);
  }

  void run_on_host(Station& station, std::uint64_t begin, std::uint64_t end) {
    for (std::uint64_t first = begin; first < end; first += layout_.chunk_size) {
      const std::size_t count = std::min<std::uint64_t>(layout_.chunk_size, end - first);
      add(station.run_chunk(first, count, records(first == 0 ? probes_.size() : cases_), tracer_),
          count);
    }
  }

  void add(const std::vector<Tally>& found, std::size_t count) {
    const double share = static_cast<double>(count * cases_) / static_cast<double>(inputs_.size());
    session_.parent.progress(share);
    const std::scoped_lock lock(mutex_);
    progress_ += share;
    for (std::size_t probe = 0; probe < found.size(); ++probe) tallies_[probe].merge(found[probe]);
  }

  std::string name_of_sent(const Trace& trace) {
    const auto [entry, is_new] = trace_names_.try_emplace(trace);
    if (is_new && !trace.empty()) entry->second = session_.parent.trace(trace);
    return entry->second;
  }

  std::vector<Records> records(std::size_t probes) {
    const std::scoped_lock lock(mutex_);
    return records_of(std::span(tallies_).first(probes));
  }

  std::vector<Tally> tallies_of_cases() {
    const std::scoped_lock lock(mutex_);
    const std::span<const Tally> of_cases = std::span(tallies_).first(cases_);
    return {of_cases.begin(), of_cases.end()};
  }

  Session& session_;
  std::size_t cases_;
  std::vector<Probe> probes_;  // one per case, then the solitary twins
  std::vector<const Task*> tasks_;
  Inputs inputs_;
  cl::Program screen_;  // null if the host judges alone
  SweepLayout layout_;
  std::vector<Rules> rules_;
  std::atomic<std::uint64_t> next_index_ = 0;
  std::mutex mutex_;
  double progress_ = 0;
  std::vector<Tally> tallies_;
  std::vector<std::uint64_t> searched_;
  Tracer tracer_;
  std::map<Trace, std::string> trace_names_;
};

}  // namespace

void prepare_sweep(Session& session, const Task& task, const InputSettings& settings) {
  if (!session.device_helps) return;
  build_device_screen(session, std::array{&task},
                      Inputs(*task.what.function, *task.what.type, settings));
}

void sweep(Session& session, std::span<const Probe> probes, const InputSettings& settings,
           std::size_t cores) {
  try {
    Sweep(session, probes, settings, cores).run();
  } catch (const Distrust& reason) {
    session.parent.note(std::string("the host judged alone, as the device's screen failed: ") +
                        reason.what());
    session.device_helps = false;
    Sweep(session, probes, settings, cores).run();
  }
}

}  // namespace clgauge
