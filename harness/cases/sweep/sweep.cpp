#include "harness/cases/sweep/sweep.hpp"

#include <algorithm>
#include <atomic>
#include <ranges>

#include "harness/base/parallel.hpp"
#include "harness/cases/sweep/screen_program.hpp"
#include "harness/cases/sweep/screening.hpp"
#include "harness/cases/sweep/search.hpp"
#include "harness/cases/sweep/sweep_layout.hpp"
#include "harness/cases/sweep/sweep_result.hpp"
#include "harness/cases/sweep/sweep_source.hpp"
#include "harness/cases/sweep/sweep_thread.hpp"
#include "harness/device/quirks.hpp"
#include "harness/judge/conclusion.hpp"
#include "harness/launch/builder.hpp"
#include "harness/launch/launcher.hpp"
#include "harness/record/message_text.hpp"

namespace clgauge {
namespace {

// A shorter stretch is not worth the calls that screening it takes.
constexpr std::size_t kFewestPieces = 64;

// Scalar cases run their first chunk in work-groups of one too, where that can make a difference.
std::vector<SweepMember> with_solitary_twins(std::span<const SweepMember> members,
                                             const DeviceInfo& device) {
  std::vector<SweepMember> all(members.begin(), members.end());
  if (has_quirk(device, Quirk::SameCodeForLoneItems)) return all;
  for (const SweepMember& member : members) {
    if (member.task->what.width == 1) all.push_back({member.task, member.program, true});
  }
  return all;
}

// Nothing if the compiler does not tell.
std::optional<IlogbMacros> read_ilogb_macros(Session& session, const Task& task) {
  const Build build = session.build_trivial(task.options, std::array{&task});
  if (!build.succeeded()) return std::nullopt;
  const Watch watch = session.parent.watch(Step::FirstLaunch, task);
  const Buffers buffers =
      launch_poisoned(*session.device,
                      session.device->kernel(build.program, Session::kTrivialKernel),
                      {{}, {{2 * kInt.bytes}}}, [](const Readback&) { return false; })
          .buffers;
  const auto macro = [&](std::size_t i) {
    return static_cast<int>(kInt.load(buffers[0].data(), i));
  };
  return IlogbMacros{macro(0), macro(1)};
}

class Sweep {
 public:
  Sweep(Session& session, std::span<const SweepMember> members, const InputSettings& settings,
        std::size_t cores)
      : session_(session),
        cases_(members.size()),
        members_(with_solitary_twins(members, session.info)),
        tasks_(tasks_of_members(members_)),
        inputs_(*members.front().task->what.function, *members.front().task->what.type, settings),
        screen_(build_device_screen(session, tasks_, inputs_)),
        layout_(lay_out_sweep(session, inputs_, members_.size(), screen_.has_value(), cores)),
        tallies_(members_.size()),
        searched_(cases_),
        tracer_(inputs_, members_.size()) {
    if (inputs_.function().uses_ilogb_macros)
      device_.ilogb = read_ilogb_macros(session, *members.front().task);
    for (const SweepMember& member : members_) {
      rules_.push_back(rules_for(inputs_.function(), inputs_.type(), device_,
                                 BuildOptions::parse(member.task->options)));
    }
    const bool searches =
        settings.search_seconds > 0 && inputs_.size() > 0 && !inputs_.enumeration();
    for (std::size_t member = 0; searches && member < cases_; ++member) {
      const SearchResult found =
          search(session, members_[member], rules_[member], inputs_, settings, cores);
      inputs_.append(found.inputs);
      searched_[member] = found.tried;
    }
  }

  void run() {
    std::deque<SweepThread> threads = open_threads();
    // The first inputs go alone: drivers compile on a first launch, and they set a worst case that
    // spares the other threads most of their MPFR calls.
    next_index_ = screen_.has_value() ? round_up(screened_indices(inputs_)[0], kPieceSize)
                                      : layout_.chunk_size;
    run_on_host(threads.front(), 0, std::min(next_index_.load(), inputs_.size()));
    try {
      in_parallel(threads.size(), [&](std::size_t i) { run_stretches(threads[i]); });
    } catch (const ScreenFailure&) {
      session_.parent.send(Advanced{-progress_});
      throw;
    }

    const std::vector<CaseResult> results = conclusions(threads.front());
    {
      const Watch watch = session_.parent.watch(Step::Launch, tasks_);
      threads.clear();
    }
    for (const CaseResult& result : results) session_.parent.send(result);
  }

 private:
  std::vector<CaseResult> conclusions(SweepThread& thread) {
    std::vector<CaseResult> results;
    for (std::size_t member = 0; member < members_.size(); ++member) {
      const Relaunch relaunch = [&](const std::vector<Operands>& list) -> const ResultColumns& {
        return thread.run_list(member, list);
      };
      const Task& task = *tasks_[member];
      const CallRule rule(task.what.overload(), device_, BuildOptions::parse(task.options));
      CaseResult result =
          result_for(task, sweep_result(rule, device_, inputs_, tallies_[member], relaunch));
      if (member < cases_) {
        result.trace = name_of_sent(tracer_.trace(member, rules_[member][0]));
        result.searched = searched_[member];
        results.push_back(std::move(result));
        continue;
      }
      add_lone_result(*std::ranges::find(results, result.id, &CaseResult::id), result);
    }
    return results;
  }

  std::deque<SweepThread> open_threads() {
    const Watch watch = session_.parent.watch(Step::Launch, tasks_);
    const std::uint64_t chunks = (inputs_.size() + layout_.chunk_size - 1) / layout_.chunk_size;
    const bool compare_on_device = !session_.on_cpu() && chunks > 2 && cases_ > 1;
    std::deque<SweepThread> threads;
    while (threads.size() < std::clamp<std::uint64_t>(chunks / 2, 1, layout_.threads)) {
      threads.emplace_back(session_, members_, rules_, inputs_,
                           LauncherSetup{layout_.chunk_size, compare_on_device, threads.empty()},
                           layout_.judges_per_thread);
    }
    return threads;
  }

  void run_stretches(SweepThread& thread) {
    try {
      std::optional<Screening> screening;
      if (screen_) {
        screening.emplace(session_, std::span(members_).first(cases_),
                          std::span(rules_).first(cases_), inputs_,
                          ScreeningSetup{*screen_, layout_.stretch_size / kPieceSize});
      }
      for (std::uint64_t first = 0;
           (first = next_index_.fetch_add(layout_.stretch_size)) < inputs_.size();) {
        const std::uint64_t end = std::min(first + layout_.stretch_size, inputs_.size());
        if (screening && !screening->skips_turn()) {
          const std::size_t pieces =
              (std::clamp(screened_indices(inputs_)[1], first, end) - first) / kPieceSize;
          screen(thread, *screening, first, pieces);
          first += pieces * kPieceSize;
        }
        run_on_host(thread, first, end);
      }
    } catch (...) {
      next_index_ = inputs_.size();
      throw;
    }
  }

  // Halves the stretch until the device takes a part, or the part is too short for it.
  void screen(SweepThread& thread, Screening& screening, std::uint64_t first, std::size_t pieces) {
    if (pieces < kFewestPieces) return run_on_host(thread, first, first + pieces * kPieceSize);
    const auto found =
        screening.run_stretch(first, pieces, tallies_of_cases(), thread.judge(), tracer_);
    if (found) return add(*found, pieces * kPieceSize);
    screen(thread, screening, first, pieces / 2);
    screen(thread, screening, first + pieces / 2 * kPieceSize, pieces - pieces / 2);
  }

  void run_on_host(SweepThread& thread, std::uint64_t begin, std::uint64_t end) {
    for (std::uint64_t first = begin; first < end; first += layout_.chunk_size) {
      const std::size_t count = std::min<std::uint64_t>(layout_.chunk_size, end - first);
      add(thread.run_chunk(first, count, records(first == 0 ? members_.size() : cases_), tracer_),
          count);
    }
  }

  void add(const std::vector<Tally>& found, std::size_t count) {
    const double share = static_cast<double>(count * cases_) / static_cast<double>(inputs_.size());
    session_.parent.send(Advanced{share});
    const std::scoped_lock lock(mutex_);
    progress_ += share;
    for (std::size_t member = 0; member < found.size(); ++member)
      tallies_[member].merge(found[member]);
  }

  std::string name_of_sent(const Trace& trace) {
    const auto [entry, is_new] = trace_names_.try_emplace(trace);
    if (is_new && !trace.empty())
      session_.parent.send(NamedTrace{entry->second = trace_name(trace), trace});
    return entry->second;
  }

  std::vector<Records> records(std::size_t members) {
    const std::scoped_lock lock(mutex_);
    return records_of(std::span(tallies_).first(members));
  }

  std::vector<Tally> tallies_of_cases() {
    const std::scoped_lock lock(mutex_);
    const std::span<const Tally> of_cases = std::span(tallies_).first(cases_);
    return {of_cases.begin(), of_cases.end()};
  }

  Session& session_;
  Capabilities device_ = session_.info.capabilities;
  std::size_t cases_;
  std::vector<SweepMember> members_;  // one per case, then the solitary twins
  std::vector<const Task*> tasks_;
  Inputs inputs_;
  std::optional<Program> screen_;  // nothing if the host judges alone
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

// Returns the tasks that built, in the job's order, and reports the results of the others.
std::vector<SweepMember> build_members(Session& session, const Job& job) {
  std::vector<SweepMember> members;
  for (const std::vector<const Task*>& tasks : by_flag_set(job)) {
    std::vector<ProgramPart> parts;
    parts.reserve(tasks.size());
    for (const Task* task : tasks) parts.push_back({sweep_source(task->what), {task}});
    for (const auto& [task, build] : std::views::zip(tasks, Builder(session, tasks).build(parts))) {
      build.succeeded()
          ? members.push_back({task, build.program})
          : session.parent.result(*task, ended(Reason::BuildFails, build.error, build.log));
    }
  }
  std::ranges::sort(members, {}, &SweepMember::task);
  return members;
}

}  // namespace

void run_sweeps(Session& session, const RunJob& request) {
  auto screen_built = std::async(std::launch::async, [&] {
    const Task& first = request.job.front();
    if (session.device_helps)
      build_device_screen(session, std::array{&first},
                          Inputs(*first.what.function, *first.what.type, request.inputs));
  });
  const std::vector<SweepMember> members = build_members(session, request.job);
  screen_built.get();
  for (std::span<const SweepMember> rest = members; !rest.empty();) {
    const auto same_function = leading_sweep(
        rest, [](const SweepMember& member) -> const Case& { return member.task->what; });
    rest = rest.subspan(same_function.size());
    try {
      Sweep(session, same_function, request.inputs, request.cores).run();
    } catch (const ScreenFailure& failure) {
      session.parent.send(Note{
          std::string("the host judged alone, as the device's screen failed: ") + failure.what()});
      session.device_helps = false;
      Sweep(session, same_function, request.inputs, request.cores).run();
    }
  }
}

}  // namespace clgauge
