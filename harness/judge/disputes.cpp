#include "harness/judge/disputes.hpp"

namespace clgauge {

void add_disputes(CaseResult& result, const Tally& tally,
                  const std::function<Example(const Witness&)>& describe) {
  for (std::size_t i = 0; i < kDisputes.size(); ++i) {
    const auto& [count, first] = tally.disputes[i];
    if (count == 0) continue;
    result.disputes.push_back({std::string(kDisputes[i].name), std::string(kDisputes[i].reading),
                               count, describe(first)});
  }
  if (result.disputes.empty() || result.status != Status::Pass) return;
  result.status = Status::Measured;
  result.reason = "only a disputed reading of the specification forbids some results";
}

}  // namespace clgauge
