// A batch is the calls that share one kernel. Compiling a kernel costs far more than adding a call
// to one.
#pragma once

#include <deque>

#include "harness/cases/calls/call_case.hpp"
#include "harness/cases/calls/call_source.hpp"

namespace clgauge {

struct BatchCall {
  CallCase* owner;
  std::size_t site;

  [[nodiscard]] const CallSite& call_site() const { return owner->sites[site]; }
  [[nodiscard]] WrittenCall written() const { return {&owner->overload(), &call_site().literals}; }
  bool operator==(const BatchCall&) const = default;
};

// All have one width and one flag set, and those of a case are adjacent.
using Batch = std::vector<BatchCall>;

double batches_filled_by(const CallCase& each, const DeviceInfo& device);
// Small cases share a batch, and a large one gets several to itself.
std::vector<Batch> pack_into_batches(std::deque<CallCase>& cases, const DeviceInfo& device);

std::vector<WrittenCall> written_calls(const Batch& batch);
std::vector<const Task*> tasks_of(const Batch& batch);

}  // namespace clgauge
