// Which results of a call are plainly wrong where no bound applies. The yardstick scales with the
// data, and covers only arguments at which no honest shortcut overflows or loses its way.
#pragma once

#include <functional>

#include "harness/inputs/random.hpp"
#include "reference/call_rule.hpp"

namespace clgauge {

// Whether shortcuts get this lane's operands right. They often go astray at zero too.
bool is_moderate(const Overload& overload, const LaneOperands& operands, std::size_t lane,
                 bool allows_zeros);
// Of any magnitude that is moderate.
Operands draw_moderate(const Overload& overload, Random& random);
// Whether the rule sets no bound for some moderate arguments.
bool leaves_moderate_arguments_open(const Rule& rule);

// What a bound permits is never suspect, even where that bound does not bind.
inline bool may_be_plainly_wrong(Outcome outcome, bool has_bound) {
  return outcome == Outcome::Broken || outcome == Outcome::Unchecked ||
         (outcome == Outcome::Permitted && !has_bound);
}

// NaN if there is none.
using TruthOf = std::function<Real(const LaneOperands&)>;

// If `got` is plainly wrong for these moderate operands, the results that would not be.
std::optional<Interval> missed_range(const Overload& overload, const LaneOperands& operands,
                                     std::size_t result, Real got, const TruthOf& truth_of);
std::optional<Interval> missed_range(const CallRule& rule, const LaneOperands& operands,
                                     ResultLane which, Bits got);

// Whether that many plainly wrong results among those judged make a case suspect.
bool are_too_many(std::uint64_t plainly_wrong, std::uint64_t judged);
// The end of the reason for that.
std::string plainly_wrong_text(std::uint64_t plainly_wrong);

// Starts the kinds of symptom that no bound forbids.
inline constexpr std::string_view kSuspectKinds = "suspect ";

}  // namespace clgauge
