// Turns what was seen of a built-in's case, in a sweep or call by call, into its result.
#pragma once

#include "harness/judge/diagnosis.hpp"
#include "harness/judge/suspicion.hpp"

namespace clgauge {

struct SeenCalls {
  const CallRule& rule;
  const Capabilities& device;
  const Tally& tally;
  const Suspicions& suspicions;
  std::function<CallEvidence(const Witness&)> locate;
  std::span<const CallSite> literal_sites{};  // empty unless the case is of that kind
  std::function<Diagnosis(WrongCalls)> diagnose_by_relaunching{};
};

// Without its id and options.
CaseResult builtin_result(const SeenCalls& seen);

}  // namespace clgauge
