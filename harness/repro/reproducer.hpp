// The C program that shows a fault without clgauge.
#pragma once

#include "harness/repro/reducer.hpp"

namespace clgauge {

// `offline` is the kind of image that the program loads from program.bin in the place of the
// source.
std::string reproducer_source(const DeviceInfo& device, const Candidate& candidate,
                              const TrialOutcome& outcome, const Timeouts& timeouts,
                              std::optional<ImageKind> offline);

// The results that a check permits, lowest and highest of each run; both NaN for a NaN.
std::vector<Interval> permitted_runs(const evaluator::Output& output);

}  // namespace clgauge
