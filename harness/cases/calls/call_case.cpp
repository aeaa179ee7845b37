#include "harness/cases/calls/call_case.hpp"

#include <ranges>

#include "harness/inputs/literals.hpp"
#include "harness/judge/builtin_result.hpp"

namespace clgauge {
namespace {

// The indices of one site's lanes. Only a case with a single site has more.
constexpr std::uint64_t kLanesPerSite = kLaneGroup * 1000;

}  // namespace

void SiteTally::merge(const SiteTally& other) {
  tally.merge(other.tally);
  for (std::size_t result = 0; result < kMaxResults; ++result)
    suspicions[result].merge(other.suspicions[result]);
}

bool SiteTally::is_finding() const {
  return tally.failed > 0 ||
         std::ranges::any_of(suspicions, [](const Suspicion& of) { return of.doubts.are_plain(); });
}

CallCase::CallCase(const Task& of, Capabilities capabilities, const InputSettings& settings)
    : task(of),
      device(std::move(capabilities)),
      rule(of.what.overload(), device, BuildOptions::parse(of.options)),
      inputs(rule, settings, of.what.kind == CaseKind::Literal) {
  sites = of.what.kind == CaseKind::Literal ? literal_sites(inputs) : inputs.plain_sites();
  outcomes.resize(sites.size());
}

void CallCase::judge(std::size_t site, std::uint64_t number, Drawn drawn,
                     const LaneOperands& operands, const CallResults& results,
                     SiteTally& into) const {
  const bool may_be_suspect = !rule.why_unbounded().empty();
  Tally& tally = into.tally;
  for (std::size_t lane = 0; lane < overload().results[0].lanes; ++lane) {
    bool checked = false;
    bool failed = false;
    bool beyond_bound = false;
    for (std::size_t result = 0; result < overload().results.size(); ++result) {
      const Verdict verdict = rule.judge(operands, {lane, result}, results.bits[result][lane]);
      if (verdict.outcome == Outcome::Unchecked) continue;
      const bool unwritten = results.unwritten[result][lane];
      const Witness witness{site * kLanesPerSite + number * overload().width + lane, result,
                            results.bits[result][lane],
                            unwritten ? kInfinity : recorded_error(verdict.error), unwritten};
      checked = true;
      if (const auto dispute = unwritten ? rule.open_to_dispute(operands, lane) : verdict.dispute) {
        tally.add_disputed(*dispute, witness);
        continue;
      }
      tally.records.consider_error(witness);
      if (unwritten || (verdict.outcome == Outcome::Broken && rule.binds())) {
        failed = true;
        note_failure(operands, {lane, result}, witness, tally);
        continue;
      }
      beyond_bound |= verdict.outcome != Outcome::Permitted;
      if (may_be_suspect)
        into.suspicions[result].add(rule, {site, operands, {lane, result}, witness},
                                    verdict.outcome, drawn == Drawn::Everyday);
    }
    tally.checked += static_cast<std::uint64_t>(checked);
    tally.failed += static_cast<std::uint64_t>(failed);
    tally.beyond_bound += static_cast<std::uint64_t>(beyond_bound);
  }
}

void CallCase::note_failure(const LaneOperands& operands, ResultLane which, const Witness& witness,
                            Tally& tally) const {
  if (witness.is_worse_than(tally.records.worst_failure)) tally.records.worst_failure = witness;
  const Format& format = *overload().results[which.result].format;
  const Real truth = rule.truth(operands, which);
  const Call call = call_of(overload(), operands[which.lane]);
  bool subnormal = is_subnormal_once_rounded(format, truth);
  for (std::size_t i = 0; i < overload().operands.size(); ++i)
    subnormal |= overload().operands[i].format->is_subnormal(call.arguments[i]);
  const Symptom symptom = witness.unwritten
                              ? Symptom::Unwritten
                              : symptom_of(format, format.decode(witness.got), truth, subnormal);
  tally.failures.add(witness, symptom, call);
  tally.map.add(which.result, symptom, std::span(call.arguments).first(overload().operands.size()),
                size_of(symptom, format, format.value(witness.got), truth));
}

CallEvidence CallCase::evidence(const Witness& witness) const {
  const std::size_t site = task.what.kind == CaseKind::Literal ? witness.index / kLanesPerSite : 0;
  const std::uint64_t index = witness.index - site * kLanesPerSite;
  CallEvidence found{site, {}, {index % overload().width, witness.result}, witness};
  inputs.draw(sites[site], index / overload().width, found.operands);
  return found;
}

SiteTally CallCase::total(SiteTally SiteOutcome::* part) const {
  SiteTally all;
  for (const SiteTally& site : std::views::transform(outcomes, part)) {
    all.tally.merge(site.tally);
    for (std::size_t result = 0; result < kMaxResults; ++result)
      all.suspicions[result].add_site(site.suspicions[result]);
  }
  return all;
}

std::optional<LaneOperands> CallCase::worst_operands() const {
  SiteTally all = total(&SiteOutcome::in_groups);
  if (!all.is_finding()) all = total(&SiteOutcome::alone);
  if (all.tally.failed > 0) return evidence(all.tally.records.worst_failure).operands;
  for (const Suspicion& suspicion : all.suspicions) {
    if (suspicion.plain.worst) return suspicion.plain.worst->operands;
  }
  return std::nullopt;
}

CaseResult CallCase::result_of(const SiteTally& all) const {
  return builtin_result(
      {rule, device, all.tally, all.suspicions,
       [&](const Witness& witness) { return evidence(witness); },
       std::span(sites).first(task.what.kind == CaseKind::Literal ? sites.size() : 0)});
}

CaseResult CallCase::result() const {
  CaseResult result = result_of(total(&SiteOutcome::in_groups));
  if (const SiteTally alone = total(&SiteOutcome::alone); alone.is_finding())
    add_lone_result(result, result_of(alone));
  if (!is_finding(result.status)) return result;
  result.diagnosis.only_literals = right_from_memory;
  result.diagnosis.company = company;
  return result;
}

Example CallCase::describe_site(std::size_t site) const {
  Example example =
      describe(rule, {site, sites[site].operands, {0}, {.unwritten = true}}, &sites[site].literals);
  example.got = "nothing";
  return example;
}

}  // namespace clgauge
