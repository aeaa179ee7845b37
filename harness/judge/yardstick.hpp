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

// If `got` is plainly wrong for these moderate operands, the results that would not be.
std::optional<Interval> missed_range(const CallRule& rule, const LaneOperands& operands,
                                     ResultLane which, Bits got);

}  // namespace clgauge
