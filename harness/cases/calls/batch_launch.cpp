#include "harness/cases/calls/batch_launch.hpp"

#include <algorithm>
#include <atomic>

#include "harness/base/lists.hpp"
#include "harness/base/parallel.hpp"
#include "harness/device/quirks.hpp"
#include "harness/launch/launcher.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kBytesPerLaunch = std::size_t{8} << 20U;
// Fewer are not worth a thread.
constexpr std::size_t kWorkItemsPerThread = 512;

class BatchLaunch {
 public:
  BatchLaunch(Session& session, const Batch& batch, std::size_t cores)
      : session_(session),
        batch_(batch),
        tasks_(tasks_of(batch)),
        layout_(written_calls(batch)),
        work_items_(work_items()),
        threads_(std::clamp<std::size_t>(work_items_ / kWorkItemsPerThread, 1, cores)),
        launch_(layout_.launch(work_items_, kCallsWorkGroup)),
        drawn_(batch.size(), std::vector<Drawn>(work_items_)) {}

  std::vector<SiteOutcome> run(const Program& program, const std::string& kernel) {
    warm_up(program, kernel);
    std::vector<SiteOutcome> outcomes;
    for (SiteTally& tally : make_calls(most_calls())) outcomes.push_back({std::move(tally)});
    if (batch_.front().owner->overload().width > 1 ||
        has_quirk(session_.info, Quirk::SameCodeForLoneItems))
      return outcomes;
    launch_.local[0] = 1;
    std::vector<SiteTally> alone = make_calls(1);
    for (std::size_t s = 0; s < batch_.size(); ++s) outcomes[s].alone = std::move(alone[s]);
    return outcomes;
  }

 private:
  [[nodiscard]] std::uint64_t most_calls() const {
    std::uint64_t most = 0;
    for (const BatchCall& call : batch_)
      most = std::max(most, call.owner->inputs.calls(call.call_site()));
    return most;
  }

  // The same for every launch, since PoCL would compile the kernel again for another number.
  [[nodiscard]] std::size_t work_items() const {
    const std::size_t bytes = std::min((compiles_at_every_launch() ? 16 : 1) * kBytesPerLaunch,
                                       session_.limits.largest_buffer);
    const std::size_t affordable = bytes / layout_.bytes_per_item();
    return round_up(std::clamp<std::uint64_t>(affordable, 1, most_calls()), kCallsWorkGroup);
  }

  [[nodiscard]] bool compiles_at_every_launch() const {
    return has_quirk(session_.info, Quirk::CompilesAtEveryLaunch);
  }

  // Drivers finish compiling at the first launch, which gets harmless operands. They also stay
  // wherever a site has no call to make.
  void warm_up(const Program& program, const std::string& kernel) {
    for (std::size_t s = 0; s < batch_.size(); ++s) {
      for (std::size_t item = 0; item < work_items_; ++item)
        layout_.store(launch_, s, item, batch_[s].call_site().operands);
    }
    const Watch watch = session_.parent.watch(Step::FirstLaunch, tasks_);
    kernel_ = session_.device->kernel(program, kernel);
    launch_.local[0] = session_.work_group_for(kernel_, kCallsWorkGroup);
    if (!compiles_at_every_launch())
      launch_poisoned(*session_.device, kernel_, launch_, [](const Readback&) { return false; });
  }

  Readback launch(std::uint64_t first) {
    const Watch watch = session_.parent.watch(
        compiles_at_every_launch() ? Step::FirstLaunch : Step::Launch, tasks_);
    return launch_poisoned(*session_.device, kernel_, launch_, [&](const Readback& readback) {
      std::atomic<bool> found = false;
      for_each_call(first, [&](std::size_t /*thread*/, std::size_t s, std::size_t item,
                               LaneOperands& /*unused*/) {
        for_each_result(s, item, [&](ResultLane /*which*/, const Element& element) {
          if (readback.holds_poison(element)) found = true;
        });
      });
      return found.load();
    });
  }

  // Whole launches, until each site has had `calls` of its calls.
  std::vector<SiteTally> make_calls(std::uint64_t calls) {
    std::vector tallies(threads_, std::vector<SiteTally>(batch_.size()));
    for (std::uint64_t first = 0; first < calls; first += work_items_) {
      for_each_call(first, [&](std::size_t /*thread*/, std::size_t s, std::size_t item,
                               LaneOperands& operands) {
        drawn_[s][item] =
            batch_[s].owner->inputs.draw(batch_[s].call_site(), first + item, operands);
        if (drawn_[s][item] != Drawn::Nothing) layout_.store(launch_, s, item, operands);
      });
      const Readback readback = launch(first);
      for_each_call(
          first, [&](std::size_t thread, std::size_t s, std::size_t item, LaneOperands& operands) {
            if (drawn_[s][item] == Drawn::Nothing) return;
            layout_.load(launch_, s, item, operands);
            CallResults results;
            for_each_result(s, item, [&](ResultLane which, const Element& element) {
              results.bits[which.result][which.lane] = bits_at(readback.buffers, element);
              results.unwritten[which.result][which.lane] = readback.is_unwritten(element);
            });
            batch_[s].owner->judge(batch_[s].site, first + item, drawn_[s][item], operands, results,
                                   tallies[thread][s]);
          });
    }
    for (std::size_t thread = 1; thread < threads_; ++thread) {
      for (std::size_t s = 0; s < batch_.size(); ++s) tallies[0][s].merge(tallies[thread][s]);
    }
    return std::move(tallies[0]);
  }

  template <class Visit>
  void for_each_call(std::uint64_t first, Visit visit) const {
    in_parallel(threads_, [&](std::size_t thread) {
      for (std::size_t s = 0; s < batch_.size(); ++s) {
        const std::uint64_t calls = batch_[s].owner->inputs.calls(batch_[s].call_site());
        const std::uint64_t count =
            std::min<std::uint64_t>(calls - std::min(calls, first), work_items_);
        LaneOperands operands = batch_[s].call_site().operands;
        for (std::size_t item = count * thread / threads_; item < count * (thread + 1) / threads_;
             ++item)
          visit(thread, s, item, operands);
      }
    });
  }

  void for_each_result(std::size_t s, std::size_t item, const auto& visit) const {
    const std::vector<ValueShape>& shapes = batch_[s].owner->overload().results;
    for (std::size_t result = 0; result < shapes.size(); ++result) {
      for (std::size_t lane = 0; lane < shapes[result].lanes; ++lane)
        visit({lane, result}, layout_.result(launch_, s, item, {lane, result}));
    }
  }

  Session& session_;
  const Batch& batch_;
  std::vector<const Task*> tasks_;

  CallLayout layout_;
  std::size_t work_items_;
  std::size_t threads_;
  Launch launch_;
  std::vector<std::vector<Drawn>> drawn_;  // by site and work-item
  Kernel kernel_;
};

}  // namespace

std::vector<SiteOutcome> launch_batch(Session& session, const Batch& batch, const Program& program,
                                      const std::string& kernel, std::size_t cores) {
  return BatchLaunch(session, batch, cores).run(program, kernel);
}

}  // namespace clgauge
