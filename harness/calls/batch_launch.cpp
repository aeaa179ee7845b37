#include "harness/calls/batch_launch.hpp"

#include <algorithm>
#include <atomic>

#include "harness/launch/bench.hpp"
#include "harness/launch/poison.hpp"
#include "harness/parallel.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kWorkGroup = 64;
constexpr std::size_t kBytesPerLaunch = std::size_t{8} << 20U;
// Fewer are not worth a thread.
constexpr std::size_t kWorkItemsPerThread = 512;

class BatchLaunch {
 public:
  BatchLaunch(Session& session, const Batch& batch, std::size_t cores)
      : session_(session),
        batch_(batch),
        tasks_(tasks_of({&batch, 1})),
        calls_(written_calls(batch)),
        layout_(calls_),
        work_items_(work_items()),
        threads_(std::clamp<std::size_t>(work_items_ / kWorkItemsPerThread, 1, cores)),
        input_(layout_.input_bytes * work_items_),
        drawn_(batch.size(), std::vector<Drawn>(work_items_)) {}

  std::vector<SiteTally> run(const cl::Program& program, const std::string& kernel) {
    const std::size_t work_group = warm_up(program, kernel);
    std::vector<SiteTally> tallies = sweep(most_calls(), work_group);
    if (batch_.front().owner->overload().width > 1 || !vectorises_across_work_items(session_.info))
      return tallies;
    std::vector<SiteTally> solitary = sweep(1, 1);
    for (std::size_t i = 0; i < tallies.size(); ++i) {
      solitary[i].only_solitary = true;
      if (solitary[i].is_finding() && !tallies[i].is_finding()) tallies[i] = solitary[i];
    }
    return tallies;
  }

 private:
  [[nodiscard]] std::uint64_t most_calls() const {
    std::uint64_t most = 0;
    for (const Statement& statement : batch_)
      most = std::max(most, statement.owner->inputs.calls(statement.call_site()));
    return most;
  }

  // The same for every launch, since PoCL would compile the kernel again for another number.
  [[nodiscard]] std::size_t work_items() const {
    const std::size_t bytes = std::min((compiles_at_every_launch() ? 16 : 1) * kBytesPerLaunch,
                                       session_.largest_buffer());
    const std::size_t affordable = bytes / (layout_.input_bytes + layout_.output_bytes);
    return round_up(std::clamp<std::uint64_t>(affordable, 1, most_calls()), kWorkGroup);
  }

  [[nodiscard]] bool compiles_at_every_launch() const {
    return session_.info.platform == "rusticl";
  }

  // Drivers finish compiling at the first launch, which gets harmless operands. They also stay
  // wherever a statement has no call to make. Returns the work-group size.
  std::size_t warm_up(const cl::Program& program, const std::string& kernel) {
    for (std::size_t s = 0; s < batch_.size(); ++s) {
      for (std::size_t item = 0; item < work_items_; ++item)
        store(s, item, batch_[s].call_site().operands);
    }
    const Watch watch = session_.parent.watch(Step::FirstLaunch, tasks_);
    queue_ = cl::CommandQueue(session_.context, session_.device);
    in_ = cl::Buffer(session_.context, CL_MEM_READ_ONLY, input_.size());
    out_ = cl::Buffer(session_.context, CL_MEM_READ_WRITE, layout_.output_bytes * work_items_);
    kernel_ = cl::Kernel(program, kernel.c_str());
    kernel_.setArg(0, out_);
    kernel_.setArg(1, in_);
    const std::size_t work_group = work_group_for(kernel_, session_.device, kWorkGroup);
    if (!compiles_at_every_launch()) launch(0, work_group);
    return work_group;
  }

  void launch(std::size_t poison, std::size_t work_group) {
    std::vector<std::byte>& output = outputs_[poison];
    output.assign(layout_.output_bytes * work_items_, kPoisons[poison]);
    if (poison == 0) queue_.enqueueWriteBuffer(in_, CL_TRUE, 0, input_.size(), input_.data());
    queue_.enqueueWriteBuffer(out_, CL_TRUE, 0, output.size(), output.data());
    queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, cl::NDRange(work_items_),
                                cl::NDRange(work_group));
    queue_.enqueueReadBuffer(out_, CL_TRUE, 0, output.size(), output.data());
  }

  // Whole launches, until each statement has had `calls` of its calls.
  std::vector<SiteTally> sweep(std::uint64_t calls, std::size_t work_group) {
    std::vector tallies(threads_, std::vector<SiteTally>(batch_.size()));
    for (std::uint64_t first = 0; first < calls; first += work_items_) {
      for_each_call(first, [&](std::size_t /*thread*/, std::size_t s, std::size_t item,
                               LaneOperands& operands) {
        drawn_[s][item] =
            batch_[s].owner->inputs.draw(batch_[s].call_site(), first + item, operands);
        if (drawn_[s][item] != Drawn::Nothing) store(s, item, operands);
      });
      for (std::size_t poison = 0; poison < kPoisons.size(); ++poison) {
        if (poison > 0 && !holds_poison(first)) break;
        const Watch watch = session_.parent.watch(
            compiles_at_every_launch() ? Step::FirstLaunch : Step::Launch, tasks_);
        launch(poison, work_group);
      }
      for_each_call(
          first, [&](std::size_t thread, std::size_t s, std::size_t item, LaneOperands& operands) {
            if (drawn_[s][item] == Drawn::Nothing) return;
            load(s, item, operands);
            batch_[s].owner->judge(batch_[s].site, first + item, drawn_[s][item], operands,
                                   results(s, item), tallies[thread][s]);
          });
    }
    for (std::size_t thread = 1; thread < threads_; ++thread) {
      for (std::size_t s = 0; s < batch_.size(); ++s) tallies[0][s].merge(tallies[thread][s]);
    }
    return std::move(tallies[0]);
  }

  // Whether any result of the last launch may be unwritten.
  [[nodiscard]] bool holds_poison(std::uint64_t first) const {
    std::atomic<bool> found = false;
    for_each_call(first, [&](std::size_t /*thread*/, std::size_t s, std::size_t item,
                             LaneOperands& /*unused*/) {
      const std::vector<ValueShape>& shapes = calls_[s].overload->results;
      for (std::size_t r = 0; r < shapes.size(); ++r) {
        const std::byte* const element =
            &outputs_[0][offset(layout_.places[s].results[r], shapes[r], item)];
        if (clgauge::holds_poison(*shapes[r].format, element, shapes[r].lanes)) found = true;
      }
    });
    return found;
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

  void store(std::size_t s, std::size_t item, const LaneOperands& operands) {
    store_operands(calls_[s], layout_.places[s], operands, input_.data(), work_items_, item);
  }

  [[nodiscard]] std::size_t offset(std::size_t at, const ValueShape& shape,
                                   std::size_t item) const {
    return at * work_items_ + item * shape.bytes();
  }

  // Leaves the literals as they are.
  void load(std::size_t s, std::size_t item, LaneOperands& operands) const {
    const Overload& overload = *calls_[s].overload;
    for (std::size_t i = 0; i < overload.operands.size(); ++i) {
      if (!(*calls_[s].literals)[i].empty()) continue;
      const ValueShape& shape = overload.operands[i];
      const std::byte* const element = &input_[offset(layout_.places[s].operands[i], shape, item)];
      for (std::size_t lane = 0; lane < overload.width; ++lane)
        operands[lane][i] = shape.format->load(element, shape.lanes == 1 ? 0 : lane);
    }
  }

  [[nodiscard]] CallResults results(std::size_t s, std::size_t item) const {
    CallResults results;
    const std::vector<ValueShape>& shapes = calls_[s].overload->results;
    for (std::size_t r = 0; r < shapes.size(); ++r) {
      const Format& format = *shapes[r].format;
      const std::size_t at = offset(layout_.places[s].results[r], shapes[r], item);
      for (std::size_t lane = 0; lane < shapes[r].lanes; ++lane) {
        const Bits first = format.load(&outputs_[0][at], lane);
        results.bits[r][lane] = first;
        results.unwritten[r][lane] = first == poison_bits(format, 0) &&
                                     format.load(&outputs_[1][at], lane) == poison_bits(format, 1);
      }
    }
    return results;
  }

  Session& session_;
  const Batch& batch_;
  std::vector<const Task*> tasks_;
  std::vector<WrittenCall> calls_;
  CallLayout layout_;
  std::size_t work_items_;
  std::size_t threads_;
  std::vector<std::byte> input_;
  std::array<std::vector<std::byte>, kPoisons.size()> outputs_;
  std::vector<std::vector<Drawn>> drawn_;  // by statement and work-item
  cl::CommandQueue queue_;
  cl::Buffer in_;
  cl::Buffer out_;
  cl::Kernel kernel_;
};

}  // namespace

std::vector<SiteTally> launch_batch(Session& session, const Batch& batch,
                                    const cl::Program& program, const std::string& kernel,
                                    std::size_t cores) {
  return BatchLaunch(session, batch, cores).run(program, kernel);
}

}  // namespace clgauge
