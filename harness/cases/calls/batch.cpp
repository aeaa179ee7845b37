#include "harness/cases/calls/batch.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "harness/base/lists.hpp"
#include "harness/device/quirks.hpp"

namespace clgauge {
namespace {

// Beyond this, compile time grows faster than the kernel.
std::size_t heaviest_batch(const DeviceInfo& device) {
  return has_quirk(device, Quirk::SlowOnLargeKernels) ? 64 : 512;
}

// A rough measure of the code that a call turns into.
std::size_t weight_of(const CallCase& owner, const CallSite& site) {
  const Overload& overload = owner.overload();
  const Family family = overload.family();
  const bool is_long_routine = family == Family::Math || family == Family::Half ||
                               family == Family::Native || family == Family::Geometric;
  if (is_long_routine) return 8 * (1 + overload.width);
  return site.varies ? 8 + overload.width : 2 + overload.width / 2;
}

}  // namespace

double batches_filled_by(const CallCase& each, const DeviceInfo& device) {
  std::size_t weight = 0;
  for (const CallSite& site : each.sites) weight += weight_of(each, site);
  return static_cast<double>(weight) / static_cast<double>(heaviest_batch(device));
}

std::vector<Batch> pack_into_batches(std::deque<CallCase>& cases, const DeviceInfo& device) {
  const std::size_t heaviest = heaviest_batch(device);
  struct Shared {
    Batch batch;
    std::size_t weight = 0;
  };
  std::vector<Batch> batches;
  std::map<std::size_t, Shared> by_width;
  for (CallCase& each : cases) {
    Shared own;
    const std::size_t before = batches.size();
    for (std::size_t site = 0; site < each.sites.size(); ++site) {
      if (own.weight >= heaviest) batches.push_back(std::exchange(own, {}).batch);
      own.batch.push_back({&each, site});
      own.weight += weight_of(each, each.sites[site]);
    }
    if (batches.size() > before) {
      batches.push_back(std::move(own.batch));
      continue;
    }
    Shared& shared = by_width[each.overload().width];
    if (shared.weight + own.weight > heaviest) batches.push_back(std::exchange(shared, {}).batch);
    shared.batch.insert(shared.batch.end(), own.batch.begin(), own.batch.end());
    shared.weight += own.weight;
  }
  for (auto& [width, shared] : by_width) batches.push_back(std::move(shared.batch));
  std::erase_if(batches, [](const Batch& batch) { return batch.empty(); });
  return batches;
}

std::vector<WrittenCall> written_calls(const Batch& batch) {
  std::vector<WrittenCall> calls;
  std::ranges::transform(batch, std::back_inserter(calls), &BatchCall::written);
  return calls;
}

std::vector<const Task*> tasks_of(const Batch& batch) {
  std::vector<const Task*> tasks;
  for (const BatchCall& call : batch) add_if_new(tasks, &call.owner->task);
  return tasks;
}

}  // namespace clgauge
