#include "harness/cases/calls/run_calls.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "harness/base/text.hpp"
#include "harness/cases/calls/batch_launch.hpp"
#include "harness/inputs/literals.hpp"
#include "harness/launch/builder.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kBatchesPerProgram = 24;
// More parts cost more kernels, and fewer cost more rounds, each with its program.
constexpr std::size_t kMostParts = 6;

// What came of one batch.
struct BatchOutcome {
  Batch batch;
  std::vector<SiteOutcome> sites{};  // one per site; none if it did not build
  std::optional<Build> failed_build{};

  [[nodiscard]] bool is_wrong(std::size_t i) const { return failed_build || sites[i].is_finding(); }
  [[nodiscard]] bool is_bad() const {
    return failed_build || std::ranges::any_of(sites, &SiteOutcome::is_finding);
  }
  [[nodiscard]] CaseResult build_error() const {
    return ended(Reason::BuildFails, failed_build->error, failed_build->log);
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

std::string text_of(const BatchCall& call) {
  return written_out(call.owner->overload(), call.call_site().literals);
}

// Runs cases of one flag set.
class CallRun {
 public:
  CallRun(Session& session, Tasks tasks, const RunJob& request)
      : session_(session), tasks_(tasks), request_(request), builder_(session, tasks) {}

  void run() {
    if (builder_.is_refused()) return;
    // Results go out a program's worth at a time, so that a crash loses little work.
    double batches = 0;
    for (const Task* task : tasks_) {
      batches += batches_filled_by(
          cases_.emplace_back(*task, session_.capabilities(), request_.inputs), session_.info);
      if (batches < kBatchesPerProgram / 2.0 && task != tasks_.back()) continue;
      judge_cases();
      if (builder_.is_refused()) return;
      report_cases();
      batches = 0;
    }
  }

 private:
  void judge_cases() {
    if (request_.one_by_one) return run_one_by_one();
    std::vector<BatchOutcome> outcomes = attempt(pack_into_batches(cases_, session_.info));
    while (!outcomes.empty()) outcomes = narrow(outcomes);
    try_literals_from_memory();
  }

  void report_cases() {
    for (const CallCase& each : cases_) {
      const auto error = errors_.find(&each);
      session_.parent.result(each.task, error != errors_.end() ? error->second : each.result());
    }
    errors_.clear();
    cases_.clear();
  }

  // Nothing if the options are refused.
  std::vector<BatchOutcome> attempt(std::span<const Batch> batches) {
    const auto name_of = [&](std::size_t i) {
      return formatted("{}_{}", batches[i].front().owner->task.what.kernel_name(),
                       i % kBatchesPerProgram);
    };
    std::vector<BatchOutcome> outcomes;
    std::vector<ProgramPart> parts;
    for (std::size_t last = 0; last < batches.size(); ++last) {
      parts.push_back(
          {calls_source(name_of(last), written_calls(batches[last])), tasks_of(batches[last])});
      if (parts.size() < kBatchesPerProgram && last + 1 < batches.size()) continue;
      for (const Build& build : builder_.build(std::exchange(parts, {}))) {
        const std::size_t i = outcomes.size();
        outcomes.push_back(
            build.succeeded()
                ? BatchOutcome{batches[i], launch_batch(session_, batches[i], build.program,
                                                        name_of(i), request_.cores)}
                : BatchOutcome{batches[i], {}, build});
      }
    }
    return outcomes;
  }

  void accept(const BatchOutcome& outcome, std::size_t i) {
    const auto [owner, site] = outcome.batch[i];
    if (!outcome.failed_build) {
      owner->outcomes[site] = outcome.sites[i];
      return;
    }
    CaseResult error = outcome.build_error();
    if (owner->task.what.kind == CaseKind::Literal) {
      error.worst = owner->describe_site(site);
      error.diagnosis = {Cause::Stopped, error.reason};
    }
    errors_.emplace(owner, std::move(error));
  }

  // Accepts what is beyond doubt, and returns the rest in smaller batches: whole cases first, so
  // that a finding never depends on which other cases were selected.
  std::vector<Batch> suspects_of(const BatchOutcome& outcome) {
    std::map<const CallCase*, bool> has_wrong_call;
    for (std::size_t i = 0; i < outcome.batch.size(); ++i)
      has_wrong_call[outcome.batch[i].owner] |= outcome.is_wrong(i);
    std::vector<Batch> cases;
    for (std::size_t i = 0; i < outcome.batch.size(); ++i) {
      const BatchCall& call = outcome.batch[i];
      const bool in_doubt =
          outcome.has_one_case() ? outcome.is_wrong(i) : has_wrong_call[call.owner];
      if (!in_doubt || outcome.batch.size() == 1) {
        accept(outcome, i);
      } else if (!errors_.contains(call.owner)) {
        if (cases.empty() || cases.back().back().owner != call.owner) cases.emplace_back();
        cases.back().push_back(call);
      }
    }
    if (cases.empty() || !outcome.has_one_case()) return cases;
    return divided(cases.front(), outcome.failed_build ? 2 : kMostParts);
  }

  // One round, in as few programs as may be. Returns the outcomes of the parts.
  std::vector<BatchOutcome> narrow(const std::vector<BatchOutcome>& outcomes) {
    std::vector<Batch> parts;
    std::vector<std::size_t> ends;
    std::set<const CallCase*> unbuilt;
    for (const BatchOutcome& outcome : outcomes) {
      // One call that does not build settles its case, and there may be a hundred.
      const bool is_another = outcome.failed_build && outcome.has_one_case() &&
                              !unbuilt.insert(outcome.batch.front().owner).second;
      if (!is_another) std::ranges::move(suspects_of(outcome), std::back_inserter(parts));
      ends.push_back(parts.size());
    }
    std::vector<BatchOutcome> next = attempt(parts);
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      const auto own = std::span(next).first(ends[i]).subspan(i == 0 ? 0 : ends[i - 1]);
      if (!own.empty() && std::ranges::none_of(own, &BatchOutcome::is_bad))
        blame_company(outcomes[i], own);
    }
    return next;
  }

  // The batch was bad, and none of its parts is.
  void blame_company(const BatchOutcome& outcome, std::span<BatchOutcome> parts) {
    std::size_t victim = 0;
    while (!outcome.is_wrong(victim)) ++victim;
    const BatchCall& call = outcome.batch[victim];
    if (!outcome.has_one_case()) {
      return session_.parent.send(
          Note{formatted("{} {} in one kernel with other calls, but not apart from them",
                         call.owner->task.what.id(),
                         outcome.failed_build ? "does not build" : "gives wrong results")});
    }
    if (outcome.failed_build) {
      CaseResult error = outcome.build_error();
      error.reason += ", though each half of it does";
      errors_.emplace(call.owner, std::move(error));
      return;
    }
    const Batch company = company_that_breaks(call, outcome.batch);
    call.owner->company = text_of(company.front());
    if (company.size() > 1)
      call.owner->company += " and " + counted(company.size() - 1, "other call");
    // As a batch of one it is accepted in the next round, with the outcome that it had in company.
    for (BatchOutcome& part : parts) {
      for (std::size_t i = 0; i < part.batch.size(); ++i) accept(part, i);
      part = {{call}, {outcome.sites[victim]}};
    }
  }

  Batch company_that_breaks(const BatchCall& victim, const Batch& batch) {
    Batch company = batch;
    std::erase(company, victim);
    while (company.size() > 1) {
      std::vector<Batch> halves = divided(company, 2);
      for (Batch& half : halves)
        half.insert(std::ranges::upper_bound(half, victim.site, {}, &BatchCall::site), victim);
      const std::vector<BatchOutcome> outcomes = attempt(halves);
      const auto bad = std::ranges::find_if(outcomes, &BatchOutcome::is_bad);
      if (bad == outcomes.end()) break;
      company = bad->batch;
      std::erase(company, victim);
    }
    return company;
  }

  // Tells a fault of the compiler from one of the library.
  void try_literals_from_memory() {
    std::vector<Batch> twins;
    for (CallCase& each : cases_) {
      const std::optional<LaneOperands> worst = each.worst_operands();
      if (each.task.what.kind != CaseKind::Literal || !worst) continue;
      each.sites.push_back({.operands = *worst, .varies = false});
      twins.push_back({{&each, each.sites.size() - 1}});
    }
    for (const BatchOutcome& outcome : attempt(twins))
      outcome.batch.front().owner->right_from_memory = !outcome.is_bad();
  }

  void run_one_by_one() {
    for (CallCase& each : cases_) {
      for (std::size_t site = 0; site < each.sites.size(); ++site) {
        session_.parent.send(NextCall{each.describe_site(site)});
        for (const BatchOutcome& outcome : attempt(std::array{Batch{{&each, site}}}))
          accept(outcome, 0);
      }
    }
  }

  Session& session_;
  Tasks tasks_;
  const RunJob& request_;
  Builder builder_;
  std::deque<CallCase> cases_;
  std::map<const CallCase*, CaseResult> errors_;
};

}  // namespace

void run_calls(Session& session, const RunJob& request) {
  for (const std::vector<const Task*>& tasks : by_flag_set(request.job))
    CallRun(session, tasks, request).run();
}

}  // namespace clgauge
