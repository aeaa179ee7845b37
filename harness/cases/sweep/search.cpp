#include "harness/cases/sweep/search.hpp"

#include <chrono>

#include "harness/base/parallel.hpp"
#include "harness/cases/sweep/error_search.hpp"
#include "harness/cases/sweep/sweep_launcher.hpp"

namespace clgauge {
namespace {

static_assert(ErrorSearch::kRoundSize % kLaunchQuantum == 0);

// One thread's search, and what it needs to launch.
class SearchThread {
 public:
  SearchThread(Session& session, const SweepMember& member, const Rules& rules,
               const Inputs& inputs, const std::vector<Operands>& leads, Random random,
               bool warms_up)
      : launcher_(session, {&member, 1}, inputs, {ErrorSearch::kRoundSize, false, warms_up}),
        input_set_(input_set_for(rules)),
        judge_(inputs),
        search_(inputs, rules, leads, random) {}

  void run_round() {
    const WritableColumns columns = launcher_.inputs(InputSet::All);
    search_.propose(columns);
    const WritableColumns given = launcher_.inputs(input_set_);
    if (input_set_ == InputSet::Finite)
      judge_.copy_finite_inputs({0, ErrorSearch::kRoundSize, readable(columns)},
                                {0, ErrorSearch::kRoundSize}, given);
    launcher_.upload(input_set_, ErrorSearch::kRoundSize);
    launcher_.forget_outputs();
    search_.learn(readable(given), launcher_.launch(0, input_set_, ErrorSearch::kRoundSize));
    ++rounds_;
  }

  [[nodiscard]] std::uint64_t tried() const { return rounds_ * ErrorSearch::kRoundSize; }
  [[nodiscard]] const std::vector<Find>& finds() const { return search_.finds(); }

 private:
  SweepLauncher launcher_;
  InputSet input_set_;
  ChunkJudge judge_;
  ErrorSearch search_;
  std::uint64_t rounds_ = 0;
};

std::vector<Operands> leads_for(const Inputs& inputs, const InputSettings& settings) {
  const auto entry = settings.leads.find(lead_key(inputs.function(), inputs.type()));
  std::vector<Operands> leads;
  if (entry != settings.leads.end()) leads = entry->second;
  for (std::size_t i = 0; i < inputs.function().arity(); ++i)
    std::erase_if(leads, [&](const Operands& lead) { return !inputs.in_range(lead, i); });
  return leads;
}

}  // namespace

SearchResult search(Session& session, const SweepMember& member, const Rules& rules,
                    const Inputs& inputs, const InputSettings& settings, std::size_t cores) {
  using Clock = std::chrono::steady_clock;
  const std::vector<Operands> leads = leads_for(inputs, settings);
  std::deque<SearchThread> threads;
  {
    const Watch watch = session.parent.watch(Step::FirstLaunch, *member.task);
    while (threads.size() < cores)
      threads.emplace_back(session, member, rules, inputs, leads,
                           Random(settings.seed, threads.size()), threads.empty());
  }
  // The driver's compiler takes none of the search's time.
  threads.front().run_round();
  const auto deadline = Clock::now() + std::chrono::duration<double>(settings.search_seconds);
  in_parallel(cores, [&](std::size_t thread) {
    while (Clock::now() < deadline) threads[thread].run_round();
  });

  SearchResult result;
  std::vector<Find> finds;
  for (const SearchThread& thread : threads) {
    result.tried += thread.tried();
    finds.insert(finds.end(), thread.finds().begin(), thread.finds().end());
  }
  keep_best(finds);
  for (const Find& find : finds)
    result.inputs.insert(result.inputs.end(), find.group.begin(), find.group.end());
  for (const Operands& lead : leads) result.inputs.insert(result.inputs.end(), kLaneGroup, lead);
  const Watch watch = session.parent.watch(Step::Launch, *member.task);
  threads.clear();
  return result;
}

}  // namespace clgauge
