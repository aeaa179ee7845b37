#include "harness/judge/suspicion.hpp"

#include "harness/judge/yardstick.hpp"

namespace clgauge {

Call call_of(const Overload& overload, const Operands& operands) {
  Call call{overload.type};
  for (std::size_t i = 0; i < overload.operands.size(); ++i)
    call.arguments[i] = overload.operands[i].format->decode(operands[i]);
  return call;
}

void SuspectCalls::consider(const CallEvidence& seen, Real error) {
  if (worst && std::pair(error, worst->witness.index) <= std::pair(worst_error, seen.witness.index))
    return;
  worst = seen;
  worst_error = error;
}

void SuspectCalls::add(const CallRule& rule, const CallEvidence& seen) {
  const Overload& overload = rule.overload();
  const Format& format = *overload.results[seen.which.result].format;
  const Call call = call_of(overload, seen.operands[seen.which.lane]);
  const Real got = format.value(seen.witness.got);
  const Real truth = rule.truth(seen.operands, seen.which);
  map.add(seen.which.result, format, std::span(call.arguments).first(overload.operands.size()), got,
          truth, false);
  failures.add(seen.witness, Symptom::Value, call);
  const Real error = relative_error(format, got, truth);
  consider(seen, std::isnan(error) ? kInfinity : error);
}

void SuspectCalls::merge(const SuspectCalls& other) {
  map.merge(other.map);
  failures.merge(other.failures);
  if (other.worst) consider(*other.worst, other.worst_error);
}

void Suspicion::add(const CallRule& rule, const CallEvidence& seen, Outcome outcome,
                    bool is_everyday) {
  const bool moderate = is_moderate(rule.overload(), seen.operands, seen.which.lane, is_everyday);
  doubts.judged += moderate ? 1 : 0;
  doubts.everyday += is_everyday ? 1 : 0;
  if (!may_be_plainly_wrong(outcome, rule.has_yardstick(seen.which.result))) return;
  if (moderate && missed_range(rule, seen.operands, seen.which, seen.witness.got)) {
    ++doubts.plainly_wrong;
    plain.add(rule, seen);
  }
  const Format& format = *rule.overload().results[seen.which.result].format;
  if (!is_everyday || relative_error(format, format.value(seen.witness.got),
                                     rule.truth(seen.operands, seen.which)) <= kClose)
    return;
  ++doubts.inexact;
  inexact.push_back(seen);
}

void Suspicion::add_site(const Suspicion& site) {
  merge(site.doubts.are_plain()
            ? site
            : Suspicion{{.everyday = site.doubts.everyday, .inexact = site.doubts.inexact},
                        {},
                        site.inexact});
}

void Suspicion::merge(const Suspicion& other) {
  doubts.judged += other.doubts.judged;
  doubts.plainly_wrong += other.doubts.plainly_wrong;
  doubts.everyday += other.doubts.everyday;
  doubts.inexact += other.doubts.inexact;
  plain.merge(other.plain);
  inexact.insert(inexact.end(), other.inexact.begin(), other.inexact.end());
}

}  // namespace clgauge
