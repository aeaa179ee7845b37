// One device's part of a run: what is left to do, then the comparison with its baseline.
#pragma once

#include "harness/plan/offline.hpp"
#include "harness/qualify/expectations.hpp"
#include "harness/record/results_folder.hpp"
#include "harness/run/scheduler.hpp"

namespace clgauge {

struct RunContext {
  const Plan& plan;
  const Limits& limits;
  const std::optional<BaselineSource>& baselines;
  const std::optional<Offline>& offline;
  ResultsFolder& folder;
};

// Completes `run.devices[device]`, keeping the results that it already has. False if it could not.
bool run_device(const RunContext& context, RunResults& run, std::size_t device);

}  // namespace clgauge
