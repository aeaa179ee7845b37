// Writes one result of a call down for people and for results.json.
#pragma once

#include "harness/inputs/call_inputs.hpp"
#include "harness/judge/tally.hpp"
#include "harness/model/results.hpp"

namespace clgauge {

// One lane of one call, as a witness names it.
struct CallEvidence {
  std::size_t site;
  LaneOperands operands;
  ResultLane which;
  Witness witness;
};

inline bool is_broken(const CallRule& rule, const CallEvidence& seen) {
  return seen.witness.unwritten ||
         rule.judge(seen.operands, seen.which, seen.witness.got).outcome == Outcome::Broken;
}

std::string value_text(const Format& format, Real value);
std::vector<std::string> input_texts(const Overload& overload, const Operands& operands);

// As results record it; nothing if it was not measured or is infinite.
std::optional<double> finite_error(UlpError error);

// `literals` is null unless the case is of that kind.
Example describe(const CallRule& rule, const CallEvidence& seen, const Literals* literals);

}  // namespace clgauge
