#include "harness/calls/run_calls.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <set>

#include "harness/build/programs.hpp"
#include "harness/build/source.hpp"
#include "harness/calls/batch_launch.hpp"
#include "harness/inputs/literals.hpp"
#include "harness/judge/call_conclusion.hpp"
#include "harness/text.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kBatchesPerProgram = 24;
// More parts cost more kernels, and fewer cost more rounds, each with its program.
constexpr std::size_t kMostParts = 6;

// What came of one batch.
struct Trial {
  Batch batch;
  std::vector<SiteTally> tallies{};  // one per statement; none if it did not build
  std::optional<Build> failed_build{};

  [[nodiscard]] bool is_wrong(std::size_t i) const {
    return failed_build || tallies[i].is_finding();
  }
  [[nodiscard]] bool is_bad() const {
    return failed_build || std::ranges::any_of(tallies, &SiteTally::is_finding);
  }
  [[nodiscard]] bool has_one_case() const { return batch.front().owner == batch.back().owner; }
};

std::vector<Batch> divided(const Batch& batch, std::size_t most_parts) {
  const std::size_t count = std::min(batch.size(), most_parts);
  std::vector<Batch> parts(count);
  for (std::size_t i = 0; i < batch.size(); ++i)
    parts[i * count / batch.size()].push_back(batch[i]);
  return parts;
}

std::string text_of(const Statement& statement) {
  return written_out(statement.owner->overload(), statement.call_site().literals);
}

// Runs cases of one flag set.
class CallRun {
 public:
  CallRun(Session& session, Tasks tasks, const CallSettings& settings)
      : session_(session), tasks_(tasks), settings_(settings) {}

  void run() {
    if (!options_admit_programs(session_, tasks_)) return;
    // Results go out a program's worth at a time, so that a crash loses little work.
    double batches = 0;
    for (const Task* task : tasks_) {
      batches += batches_filled_by(
          cases_.emplace_back(*task, session_.capabilities(), settings_.inputs), session_.info);
      if (batches < kBatchesPerProgram / 2.0 && task != tasks_.back()) continue;
      judge_cases();
      if (refused_) return;
      report_cases();
      batches = 0;
    }
  }

 private:
  void judge_cases() {
    if (settings_.one_by_one) return run_one_by_one();
    std::vector<Trial> trials = attempt(pack_into_batches(cases_, session_.info));
    while (!trials.empty() && !refused_) trials = narrow(trials);
    try_literals_from_memory();
  }

  void report_cases() {
    for (const CallCase& each : cases_) {
      const auto error = errors_.find(&each);
      session_.parent.result(error != errors_.end() ? error->second
                                                    : conclude(each, session_.info.capabilities));
    }
    errors_.clear();
    cases_.clear();
  }

  static std::string name_of(const Batch& batch, std::size_t number) {
    return std::format("{}_{}", kernel_name(batch.front().owner->task.what), number);
  }

  std::vector<Trial> attempt(std::span<const Batch> batches) {
    std::vector<Trial> trials;
    for (std::size_t first = 0; first < batches.size(); first += kBatchesPerProgram)
      attempt_together(batches.subspan(first, std::min(kBatchesPerProgram, batches.size() - first)),
                       trials);
    return trials;
  }

  void attempt_together(std::span<const Batch> batches, std::vector<Trial>& trials) {
    if (refused_) return;
    std::string source;
    for (std::size_t i = 0; i < batches.size(); ++i)
      source += calls_source(name_of(batches[i], i), written_calls(batches[i]));
    const Build build = build_watched(session_, tasks_of(batches), source);
    if (!std::exchange(built_before_, true))
      refused_ = !options_are_blameless(session_, tasks_, build);
    if (build.succeeded()) {
      for (std::size_t i = 0; i < batches.size(); ++i) {
        trials.push_back({batches[i], launch_batch(session_, batches[i], build.program,
                                                   name_of(batches[i], i), settings_.cores)});
      }
    } else if (batches.size() == 1) {
      trials.push_back({.batch = batches.front(), .failed_build = build});
    } else {
      attempt_together(batches.first(batches.size() / 2), trials);
      attempt_together(batches.subspan(batches.size() / 2), trials);
    }
  }

  void accept(const Trial& trial, std::size_t i) {
    const auto [owner, site] = trial.batch[i];
    if (!trial.failed_build) {
      owner->tallies[site] = trial.tallies[i];
      return;
    }
    CaseResult error = build_failure(owner->task, *trial.failed_build);
    if (owner->task.what.kind == CaseKind::Literal) {
      error.worst = describe_site(*owner, site);
      error.diagnosis = error.reason;
    }
    errors_.emplace(owner, std::move(error));
  }

  // Accepts what is beyond doubt, and returns the rest in smaller batches: whole cases first, so
  // that a finding never depends on which other cases were selected.
  std::vector<Batch> suspects_of(const Trial& trial) {
    std::map<const CallCase*, bool> has_wrong_call;
    for (std::size_t i = 0; i < trial.batch.size(); ++i)
      has_wrong_call[trial.batch[i].owner] |= trial.is_wrong(i);
    std::vector<Batch> cases;
    for (std::size_t i = 0; i < trial.batch.size(); ++i) {
      const Statement& statement = trial.batch[i];
      const bool in_doubt =
          trial.has_one_case() ? trial.is_wrong(i) : has_wrong_call[statement.owner];
      if (!in_doubt || trial.batch.size() == 1) {
        accept(trial, i);
      } else if (!errors_.contains(statement.owner)) {
        if (cases.empty() || cases.back().back().owner != statement.owner) cases.emplace_back();
        cases.back().push_back(statement);
      }
    }
    if (cases.empty() || !trial.has_one_case()) return cases;
    return divided(cases.front(), trial.failed_build ? 2 : kMostParts);
  }

  // One round, in as few programs as may be. Returns the trials of the parts.
  std::vector<Trial> narrow(const std::vector<Trial>& trials) {
    std::vector<Batch> parts;
    std::vector<std::size_t> ends;
    std::set<const CallCase*> unbuilt;
    for (const Trial& trial : trials) {
      // One call that does not build settles its case, and there may be a hundred.
      const bool is_another = trial.failed_build && trial.has_one_case() &&
                              !unbuilt.insert(trial.batch.front().owner).second;
      if (!is_another) std::ranges::move(suspects_of(trial), std::back_inserter(parts));
      ends.push_back(parts.size());
    }
    std::vector<Trial> next = attempt(parts);
    for (std::size_t i = 0; i < trials.size(); ++i) {
      const auto own = std::span(next).first(ends[i]).subspan(i == 0 ? 0 : ends[i - 1]);
      if (!own.empty() && std::ranges::none_of(own, &Trial::is_bad)) blame_company(trials[i], own);
    }
    return next;
  }

  // The batch was bad, and none of its parts is.
  void blame_company(const Trial& trial, std::span<Trial> parts) {
    std::size_t victim = 0;
    while (!trial.is_wrong(victim)) ++victim;
    const Statement& statement = trial.batch[victim];
    if (!trial.has_one_case()) {
      return session_.parent.note(
          std::format("{} {} in one kernel with other calls, but not apart from them",
                      statement.owner->task.what.id(),
                      trial.failed_build ? "does not build" : "gives wrong results"));
    }
    if (trial.failed_build) {
      CaseResult error = build_failure(statement.owner->task, *trial.failed_build);
      error.reason += ", though each half of it does";
      errors_.emplace(statement.owner, std::move(error));
      return;
    }
    const Batch company = company_that_breaks(statement, trial.batch);
    statement.owner->company = text_of(company.front());
    if (company.size() > 1)
      statement.owner->company += " and " + counted(company.size() - 1, "other call");
    // As a batch of one it is accepted in the next round, with the tally that it had in company.
    for (Trial& part : parts) {
      for (std::size_t i = 0; i < part.batch.size(); ++i) accept(part, i);
      part = {{statement}, {trial.tallies[victim]}};
    }
  }

  Batch company_that_breaks(const Statement& victim, const Batch& batch) {
    Batch company = batch;
    std::erase(company, victim);
    while (company.size() > 1) {
      std::vector<Batch> halves = divided(company, 2);
      for (Batch& half : halves)
        half.insert(std::ranges::upper_bound(half, victim.site, {}, &Statement::site), victim);
      const std::vector<Trial> trials = attempt(halves);
      const auto bad = std::ranges::find_if(trials, &Trial::is_bad);
      if (bad == trials.end()) break;
      company = bad->batch;
      std::erase(company, victim);
    }
    return company;
  }

  // Tells a fault of the compiler from one of the library.
  void try_literals_from_memory() {
    std::vector<Batch> twins;
    for (CallCase& each : cases_) {
      const SiteTally total = each.total();
      if (each.task.what.kind != CaseKind::Literal || !total.is_finding()) continue;
      const CallEvidence worst = each.evidence(
          total.tally.failed > 0 ? total.tally.records.worst_failure : total.farthest_off);
      each.sites.push_back({.operands = worst.operands, .varies = false});
      twins.push_back({{&each, each.sites.size() - 1}});
    }
    for (const Trial& trial : attempt(twins))
      trial.batch.front().owner->right_from_memory = !trial.is_bad();
  }

  void run_one_by_one() {
    for (CallCase& each : cases_) {
      for (std::size_t site = 0; site < each.sites.size(); ++site) {
        session_.parent.next_call(describe_site(each, site));
        for (const Trial& trial : attempt(std::array{Batch{{&each, site}}})) accept(trial, 0);
      }
    }
  }

  Session& session_;
  Tasks tasks_;
  const CallSettings& settings_;
  std::deque<CallCase> cases_;
  std::map<const CallCase*, CaseResult> errors_;
  bool built_before_ = false;
  bool refused_ = false;  // no program builds with these options, and the results say so
};

}  // namespace

void run_calls(Session& session, const Job& job, const CallSettings& settings) {
  const bool has_long = session.has_long_integers();
  std::map<std::string, std::vector<const Task*>> by_flags;
  for (const Task& task : job) {
    const Overload overload = task.what.overload();
    if (has_long || !(overload.computes_in(kLong) || overload.computes_in(kUlong))) {
      by_flags[task.what.flags].push_back(&task);
    } else {
      session.parent.result({.id = task.what.id(),
                             .status = Status::Skip,
                             .options = task.options,
                             .reason = "the device has no long (cles_khr_int64)"});
    }
  }
  for (const auto& [flags, tasks] : by_flags) CallRun(session, tasks, settings).run();
}

}  // namespace clgauge
