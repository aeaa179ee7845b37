#include "harness/search/search.hpp"

#include <chrono>

#include "harness/launch/bench.hpp"
#include "harness/parallel.hpp"
#include "harness/search/hunter.hpp"

namespace clgauge {
namespace {

static_assert(Hunter::kRoundSize % kLaunchQuantum == 0);

// One thread's hunter, and what it needs to launch.
class Hunt {
 public:
  Hunt(Session& session, const Probe& probe, const Rules& rules, const Inputs& inputs,
       const std::vector<Operands>& leads, Random random, bool warms_up)
      : bench_(session, {&probe, 1}, inputs, {Hunter::kRoundSize, false, warms_up}),
        feed_(feed_for(rules)),
        judge_(inputs),
        hunter_(inputs, rules, leads, random) {}

  void run_round() {
    const WritableColumns columns = bench_.inputs(Feed::All);
    hunter_.propose(columns);
    const WritableColumns given = bench_.inputs(feed_);
    if (feed_ == Feed::Finite)
      judge_.copy_finite_inputs({0, Hunter::kRoundSize, readable(columns)}, {0, Hunter::kRoundSize},
                                given);
    bench_.upload(feed_, Hunter::kRoundSize);
    bench_.forget_outputs();
    hunter_.learn(readable(given), bench_.launch(0, feed_, Hunter::kRoundSize));
    ++rounds_;
  }

  [[nodiscard]] std::uint64_t tried() const { return rounds_ * Hunter::kRoundSize; }
  [[nodiscard]] const std::vector<Find>& finds() const { return hunter_.finds(); }

 private:
  Bench bench_;
  Feed feed_;
  ChunkJudge judge_;
  Hunter hunter_;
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

SearchResult search(Session& session, const Probe& probe, const Rules& rules, const Inputs& inputs,
                    const InputSettings& settings, std::size_t cores) {
  using Clock = std::chrono::steady_clock;
  const std::vector<Operands> leads = leads_for(inputs, settings);
  std::deque<Hunt> hunts;
  {
    const Watch watch = session.parent.watch(Step::FirstLaunch, *probe.task);
    while (hunts.size() < cores)
      hunts.emplace_back(session, probe, rules, inputs, leads, Random(settings.seed, hunts.size()),
                         hunts.empty());
  }
  // The driver's compiler takes none of the search's time.
  hunts.front().run_round();
  const auto deadline = Clock::now() + std::chrono::duration<double>(settings.search_seconds);
  in_parallel(cores, [&](std::size_t thread) {
    while (Clock::now() < deadline) hunts[thread].run_round();
  });

  SearchResult result;
  std::vector<Find> finds;
  for (const Hunt& hunt : hunts) {
    result.tried += hunt.tried();
    finds.insert(finds.end(), hunt.finds().begin(), hunt.finds().end());
  }
  keep_best(finds);
  for (const Find& find : finds)
    result.inputs.insert(result.inputs.end(), find.group.begin(), find.group.end());
  for (const Operands& lead : leads) result.inputs.insert(result.inputs.end(), kLaneGroup, lead);
  const Watch watch = session.parent.watch(Step::Launch, *probe.task);
  hunts.clear();
  return result;
}

}  // namespace clgauge
