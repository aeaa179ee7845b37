// A batch is the calls that share one kernel. Compiling a kernel costs far more than adding a call
// to one.
#pragma once

#include <deque>

#include "harness/build/call_source.hpp"
#include "harness/judge/call_case.hpp"

namespace clgauge {

struct Statement {
  CallCase* owner;
  std::size_t site;

  [[nodiscard]] const CallSite& call_site() const { return owner->sites[site]; }
  [[nodiscard]] WrittenCall written() const { return {&owner->overload(), &call_site().literals}; }
  bool operator==(const Statement&) const = default;
};

// All have one width and one flag set, and those of a case are adjacent.
using Batch = std::vector<Statement>;

double batches_filled_by(const CallCase& each, const DeviceInfo& device);
// Small cases share a batch, and a large one gets several to itself.
std::vector<Batch> pack_into_batches(std::deque<CallCase>& cases, const DeviceInfo& device);

std::vector<WrittenCall> written_calls(const Batch& batch);
std::vector<const Task*> tasks_of(std::span<const Batch> batches);

}  // namespace clgauge
