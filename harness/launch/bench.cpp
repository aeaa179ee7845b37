#include "harness/launch/bench.hpp"

#include <algorithm>

#include "harness/build/source.hpp"
#include "harness/launch/poison.hpp"

namespace clgauge {

std::size_t work_group_for(const cl::Kernel& kernel, const cl::Device& device, std::size_t wanted) {
  const std::size_t allowed = std::min(kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device),
                                       device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().front());
  return std::bit_floor(std::clamp<std::size_t>(allowed, 1, wanted));
}

ProbeKernel::ProbeKernel(const Session& session, const Probe& probe)
    : kernel_(probe.program, kernel_name(probe.task->what).c_str()),
      width_(probe.task->what.width),
      work_group_(work_group_for(kernel_, session.device, probe.solitary ? 1 : kLargestWorkGroup)) {
}

std::size_t ProbeKernel::padded(std::size_t count) const {
  return round_up(round_up(count, kLaneGroup), width_ * work_group_);
}

void ProbeKernel::enqueue(const cl::CommandQueue& queue, std::span<const cl::Buffer> arguments,
                          std::size_t count) {
  for (cl_uint i = 0; i < arguments.size(); ++i) kernel_.setArg(i, arguments[i]);
  queue.enqueueNDRangeKernel(kernel_, cl::NullRange, cl::NDRange(padded(count) / width_),
                             cl::NDRange(work_group_));
}

Bench::Bench(Session& session, std::span<const Probe> probes, const Inputs& inputs,
             const BenchSetup& setup)
    : session_(session),
      probes_(probes),
      inputs_(inputs),
      capacity_(setup.capacity),
      warms_up_(setup.warms_up),
      queue_(session.context, session.device),
      kernels_(probes.size()) {
  for (const Function* result : inputs.function().results()) {
    result_formats_.push_back(&result->result_format(inputs.type()));
  }
  if (setup.compare_on_device) comparer_ = Comparer::create(session, queue_);
  // Now, while the caller watches for the driver to crash or hang.
  this->inputs(Feed::All);
}

WritableColumns Bench::inputs(Feed feed) {
  Buffers& buffers = feeds_[static_cast<std::size_t>(feed)];
  WritableColumns columns{};
  for (std::size_t i = 0; i < inputs_.function().arity(); ++i) {
    const Format& format = inputs_.function().operand_format(i, inputs_.type());
    if (i == buffers.size()) buffers.emplace_back(session_, queue_, capacity_ * format.bytes);
    columns[i] = buffers[i].host();
  }
  return columns;
}

void Bench::upload(Feed feed, std::size_t count) {
  const WritableColumns columns = inputs(feed);
  const std::size_t padded = round_up(count, kLaunchQuantum);
  const Operands last = inputs_.load(readable(columns), count - 1);
  for (std::size_t i = count; i < padded; ++i) inputs_.store(columns, i, last);
  for (std::size_t i = 0; i < inputs_.function().arity(); ++i) {
    const Format& format = inputs_.function().operand_format(i, inputs_.type());
    feeds_[static_cast<std::size_t>(feed)][i].upload(padded * format.bytes);
  }
}

Bench::Results& Bench::enqueue(const Launch& launch, std::size_t poison) {
  if (results_in_use_ == results_.size()) {
    Results& fresh = results_.emplace_back();
    for (std::size_t i = 0; i < result_formats_.size(); ++i) {
      fresh.output.columns[i] =
          fresh.buffers.emplace_back(session_, queue_, capacity_ * result_formats_[i]->bytes)
              .host();
    }
  }
  Results& results = results_[results_in_use_++];
  std::optional<ProbeKernel>& kernel = kernels_[launch.probe];
  if (!kernel) kernel.emplace(session_, probes_[launch.probe]);
  std::vector<cl::Buffer> arguments;
  for (const MirroredBuffer& result : results.buffers) {
    result.fill_device(kPoisons[poison],
                       kernel->padded(launch.count) * result_formats_[arguments.size()]->bytes);
    arguments.push_back(result.device());
  }
  for (const MirroredBuffer& input : feeds_[static_cast<std::size_t>(launch.feed)])
    arguments.push_back(input.device());
  kernel->enqueue(queue_, arguments, launch.count);
  return results;
}

// Drivers finish compiling a kernel at its first launch. On harmless inputs, so that a slow
// compiler and a kernel that hangs on some input can have different timeouts.
void Bench::warm_up(std::size_t probe, std::size_t count) {
  const Watch watch = session_.parent.watch(Step::FirstLaunch, *probes_[probe].task);
  if (feeds_[static_cast<std::size_t>(Feed::StandIns)].empty()) {
    const WritableColumns columns = inputs(Feed::StandIns);
    const Operands harmless = inputs_.stand_in_for({});
    for (std::size_t i = 0; i < capacity_; ++i) inputs_.store(columns, i, harmless);
    upload(Feed::StandIns, capacity_);
  }
  enqueue({probe, Feed::StandIns, count}, 0);
  queue_.finish();
  --results_in_use_;
}

void Bench::download(Results& results, std::size_t count) const {
  results.output.unwritten = {};
  results.holds_poison = false;
  for (std::size_t i = 0; i < result_formats_.size(); ++i) {
    results.buffers[i].download(count * result_formats_[i]->bytes);
    results.holds_poison |= holds_poison(*result_formats_[i], results.output.columns[i], count);
  }
}

void Bench::confirm_unwritten(Results& results, const Launch& launch) {
  Results& again = enqueue(launch, 1);
  download(again, launch.count);
  for (std::size_t r = 0; r < result_formats_.size(); ++r) {
    results.output.unwritten[r] = kept_both_poisons(*result_formats_[r], results.output.columns[r],
                                                    again.output.columns[r], launch.count);
  }
  --results_in_use_;
}

template <class Equal>
const Output* Bench::take_twin(std::size_t count, Equal equal) {
  const Results& newest = results_[results_in_use_ - 1];
  // Latest first: neighbouring cases differ only in width.
  for (std::size_t earlier = results_in_use_ - 1; earlier-- > 0;) {
    const Results& other = results_[earlier];
    bool same = !other.holds_poison;
    for (std::size_t i = 0; same && i < result_formats_.size(); ++i) {
      same = equal(other.buffers[i], newest.buffers[i], count * result_formats_[i]->bytes);
    }
    if (same) {
      --results_in_use_;
      return &other.output;
    }
  }
  return nullptr;
}

const Output& Bench::launch(std::size_t probe, Feed feed, std::size_t count) {
  const auto equal_on_device = [&](const MirroredBuffer& a, const MirroredBuffer& b,
                                   std::size_t bytes) {
    return comparer_->equal(a.device(), b.device(), bytes);
  };
  const auto equal_on_host = [](const MirroredBuffer& a, const MirroredBuffer& b,
                                std::size_t bytes) {
    return std::memcmp(a.host(), b.host(), bytes) == 0;
  };
  if (warms_up_ && !kernels_[probe]) warm_up(probe, count);
  const Watch watch = session_.parent.watch(Step::Launch, *probes_[probe].task);
  const Launch launch{probe, feed, count};
  Results& results = enqueue(launch, 0);
  const bool compares_on_device = comparer_ && count % kLaunchQuantum == 0;
  const Output* twin = compares_on_device ? take_twin(count, equal_on_device) : nullptr;
  if (twin != nullptr) return *twin;

  download(results, count);
  if (results.holds_poison) confirm_unwritten(results, launch);
  if (!compares_on_device) twin = take_twin(count, equal_on_host);
  return twin != nullptr ? *twin : results.output;
}

}  // namespace clgauge
