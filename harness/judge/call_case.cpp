#include "harness/judge/call_case.hpp"

#include "harness/inputs/literals.hpp"
#include "harness/judge/diagnosis.hpp"

namespace clgauge {
namespace {

// The indices of one site's lanes. Only a case with a single site has more.
constexpr std::uint64_t kLanesPerSite = kLaneGroup * 1000;

Call call_of(const Overload& overload, const Operands& operands) {
  Call call{overload.type};
  for (std::size_t i = 0; i < overload.operands.size(); ++i)
    call.arguments[i] = overload.operands[i].format->decode(operands[i]);
  return call;
}

}  // namespace

void SiteTally::merge(const SiteTally& other) {
  tally.merge(other.tally);
  moderate += other.moderate;
  far_off_map.merge(other.far_off_map);
  far_off += other.far_off;
  only_solitary |= other.only_solitary;
  if (other.farthest_off.is_worse_than(farthest_off)) farthest_off = other.farthest_off;
}

CallCase::CallCase(const Task& of, const Capabilities& device, const InputSettings& settings)
    : task(of),
      rule(of.what.overload(), device, BuildOptions::parse(of.options)),
      inputs(rule, settings, of.what.kind == CaseKind::Literal) {
  sites = of.what.kind == CaseKind::Literal ? literal_sites(inputs) : inputs.plain_sites();
  tallies.resize(sites.size());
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
      if (may_be_suspect && is_moderate(overload(), operands, lane, drawn == Drawn::Everyday))
        note_moderate(operands, {lane, result}, witness, verdict.outcome, into);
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
  const Real truth = rule.allowed(operands, which).value().truth;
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

void CallCase::note_moderate(const LaneOperands& operands, ResultLane which, Witness witness,
                             Outcome outcome, SiteTally& into) const {
  into.moderate += which.result == 0 ? 1 : 0;
  if (!may_be_plainly_wrong(outcome, rule.has_yardstick(which.result)) ||
      !missed_range(rule, operands, which, witness.got))
    return;
  ++into.far_off;
  const Format& format = *overload().results[which.result].format;
  const Call call = call_of(overload(), operands[which.lane]);
  into.far_off_map.add(
      which.result, format, std::span(call.arguments).first(overload().operands.size()),
      format.value(witness.got), rule.allowed(operands, which).value().truth, false);
  witness.error = std::max<UlpError>(witness.error, 0);
  if (witness.is_worse_than(into.farthest_off)) into.farthest_off = witness;
}

CallEvidence CallCase::evidence(const Witness& witness) const {
  const std::size_t site = task.what.kind == CaseKind::Literal ? witness.index / kLanesPerSite : 0;
  const std::uint64_t index = witness.index - site * kLanesPerSite;
  CallEvidence found{site, {}, {index % overload().width, witness.result}, witness};
  inputs.draw(sites[site], index / overload().width, found.operands);
  return found;
}

SiteTally CallCase::total() const {
  SiteTally all;
  for (const SiteTally& site : tallies) {
    if (site.is_plainly_wrong() && !all.is_plainly_wrong()) {
      all.merge(site);
    } else {
      all.tally.merge(site.tally);
      all.only_solitary |= site.only_solitary;
      if (!site.is_plainly_wrong()) continue;
      all.far_off += site.far_off;
      all.far_off_map.merge(site.far_off_map);
    }
  }
  return all;
}

}  // namespace clgauge
