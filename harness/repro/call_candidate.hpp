// Calls of one built-in, in the very kernel that a run gives the driver.
#pragma once

#include "harness/inputs/call_inputs.hpp"
#include "harness/repro/candidate.hpp"

namespace clgauge {

struct SampleCall {
  std::array<bool, kMaxArity> is_literal{};
  std::vector<LaneOperands> operands;  // the work-items take these in turn
  Literals
      unsuffixed{};  // spellings that have these values only under -cl-single-precision-constant
};

struct CallSample {
  Case what;
  Overload overload;
  std::string options;
  std::vector<SampleCall> calls;
  std::size_t work_items = 1;
  std::size_t work_group = 1;
  bool plainly_wrong_only = false;  // where no bound binds, mere inaccuracy is no fault
  // clgauge's own, so that a driver's engineer can read it at a glance.
  bool expands_macros = false;
};

// Nothing if the device or the options rule the sample out.
std::optional<Candidate> call_candidate(const CallSample& sample, const Capabilities& device);

}  // namespace clgauge
