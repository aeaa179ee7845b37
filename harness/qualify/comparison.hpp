// What changed between two runs: two versions of a driver, or two devices.
#pragma once

#include "harness/qualify/baseline.hpp"

namespace clgauge {

// An input whose result is not the same in both runs.
struct Move {
  std::vector<std::string> inputs;
  std::string before;  // empty where a run recorded only that it was closer
  std::string after;
};

struct Drift {
  const CaseResult* before;
  const CaseResult* after;
  Move move;
};

// Points into the results that were compared.
struct Comparison {
  std::vector<const CaseResult*> appeared;  // of the later run, as are the next two
  std::vector<CaseResult> worsened;         // copies, with their `excesses` over the earlier run
  std::vector<const CaseResult*> unchecked;
  std::vector<const CaseResult*> fixed;  // of the earlier run
  std::vector<Drift> drifts;             // largest change first
  std::size_t still_found = 0;
  std::size_t in_both = 0;
  std::size_t in_one_only = 0;
};

// Counts, errors and single results are compared only if both runs had the same inputs.
Comparison compare(const DeviceResults& before, const DeviceResults& after,
                   const InputsMatch& inputs);

}  // namespace clgauge
