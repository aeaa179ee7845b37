// Each finds a recorded fault again on the device, and makes it as small as it will go.
#pragma once

#include "harness/plan/case.hpp"
#include "harness/record/results.hpp"
#include "harness/repro/laboratory.hpp"

namespace clgauge {

// Nothing if the fault does not come again. Otherwise the laboratory holds the smallest candidate.
std::optional<Shrunk> shrink_call(Laboratory& laboratory, const Case& what,
                                  const CaseResult& finding, Manifestation symptom,
                                  std::uint64_t seed);
std::optional<Shrunk> shrink_kernel(Laboratory& laboratory, KernelProbe probe,
                                    const CaseResult& finding, Manifestation symptom,
                                    std::uint64_t seed);

}  // namespace clgauge
