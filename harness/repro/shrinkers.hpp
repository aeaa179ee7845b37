// Each finds a recorded fault again on the device, and makes it as small as it will go.
#pragma once

#include "harness/model/case.hpp"
#include "harness/model/results.hpp"
#include "harness/repro/reducer.hpp"

namespace clgauge {

// Nothing if the fault does not come again. Otherwise the reducer holds the smallest candidate.
std::optional<Shrunk> shrink_call(Reducer& reducer, const Case& what, const CaseResult& finding,
                                  FailureMode symptom, std::uint64_t seed);
std::optional<Shrunk> shrink_kernel(Reducer& reducer, KernelProbe probe, const CaseResult& finding,
                                    FailureMode symptom, std::uint64_t seed);

}  // namespace clgauge
