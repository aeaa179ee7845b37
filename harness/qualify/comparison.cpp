#include "harness/qualify/comparison.hpp"

#include <algorithm>

#include "harness/qualify/expectations.hpp"

namespace clgauge {
namespace {

const Trace& trace_of(const DeviceResults& device, const CaseResult& result) {
  static const Trace none;
  const auto found = device.traces.find(result.trace);
  return found == device.traces.end() ? none : found->second;
}

std::optional<Move> move_in_traces(const Trace& before, const Trace& after) {
  std::optional<Move> move;
  double largest = -1;
  // The rules of two devices may cover different inputs, so the traces need not line up.
  for (const TracePoint& old : before) {
    const auto now = std::ranges::find(after, old.inputs, &TracePoint::inputs);
    if (now == after.end() || now->got == old.got) continue;
    const double change = std::fabs(now->ulp.value_or(0) - old.ulp.value_or(0));
    if (change > largest) move = Move{old.inputs, old.got, now->got};
    largest = std::max(largest, change);
  }
  return move;
}

// The input with the larger of the two largest errors must have had another result in the other
// run.
std::optional<Move> move_of_worst(const CaseResult& before, const CaseResult& after) {
  if (!before.worst || !after.worst || before.max_ulp == after.max_ulp) return std::nullopt;
  if (before.worst->index == after.worst->index)
    return Move{after.worst->inputs, before.worst->got, after.worst->got};
  if (after.max_ulp > before.max_ulp) return Move{after.worst->inputs, "", after.worst->got};
  return Move{before.worst->inputs, before.worst->got, ""};
}

std::optional<Move> find_move(const DeviceResults& before, const CaseResult& old,
                              const DeviceResults& after, const CaseResult& now) {
  // The worst input first: it says the most.
  if (auto move = move_of_worst(old, now)) return move;
  if (old.trace == now.trace) return std::nullopt;
  return move_in_traces(trace_of(before, old), trace_of(after, now));
}

void compare_findings(const CaseResult& old, const CaseResult& now, const InputsMatch& inputs,
                      Comparison& changes) {
  Expectation expected = expectation_of(old);
  // Nobody has to review these, so they need no summary.
  if (!old.symptoms.empty()) expected.symptoms = old.symptoms;
  std::vector<std::string> excesses = excesses_of(now, expected, inputs);
  if (excesses.empty()) {
    ++changes.still_found;
  } else {
    changes.worsened.emplace_back(now).excesses = std::move(excesses);
  }
}

// Within the bounds first, where a change is measured in ulps; then those that have none.
auto drift_order(const Drift& drift) {
  return std::pair(
      drift.after->status != Status::Pass,
      -std::fabs(drift.after->max_ulp.value_or(0) - drift.before->max_ulp.value_or(0)));
}

}  // namespace

Comparison compare(const DeviceResults& before, const DeviceResults& after,
                   const InputsMatch& inputs) {
  std::map<std::string, const CaseResult*> earlier;
  for (const CaseResult& result : before.cases) earlier[result.id] = &result;
  Comparison changes;
  for (const CaseResult& now : after.cases) {
    const auto found = earlier.find(now.id);
    if (found == earlier.end()) continue;
    const CaseResult& old = *found->second;
    ++changes.in_both;
    if (!is_checked(now.status)) {
      if (is_checked(old.status) && !now.is_redundant()) changes.unchecked.push_back(&now);
    } else if (is_finding(now.status) && !is_finding(old.status)) {
      changes.appeared.push_back(&now);
    } else if (is_finding(now.status)) {
      compare_findings(old, now, inputs, changes);
    } else if (is_finding(old.status)) {
      changes.fixed.push_back(&old);
    } else if (inputs.same && is_checked(old.status)) {
      if (const auto move = find_move(before, old, after, now))
        changes.drifts.push_back({&old, &now, *move});
    }
  }
  changes.in_one_only = before.cases.size() + after.cases.size() - 2 * changes.in_both;
  std::ranges::stable_sort(changes.drifts, {}, drift_order);
  return changes;
}

}  // namespace clgauge
