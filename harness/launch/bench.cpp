#include "harness/launch/bench.hpp"

#include <algorithm>

#include "harness/build/source.hpp"

namespace clgauge {
namespace {

// Any pattern may be a true result, so a result counts as unwritten only if it keeps both.
constexpr std::array kPoisons{std::byte{0xa5}, std::byte{0x5a}};

Bits poison_bits(const Format& format, std::size_t poison) {
  return (std::to_integer<Bits>(kPoisons[poison]) * 0x0101010101010101U) & format.all_bits();
}

template <class Word>
bool holds(const std::byte* column, std::size_t count, Bits value) {
  Word found = 0;
  for (std::size_t i = 0; i < count; ++i) {
    Word word = 0;
    std::memcpy(&word, column + i * sizeof word, sizeof word);
    found |= word == static_cast<Word>(value) ? 1 : 0;
  }
  return found != 0;
}

bool holds_poison(const Format& format, const std::byte* column, std::size_t count) {
  const Bits poison = poison_bits(format, 0);
  if (format.bytes == 4) return holds<std::uint32_t>(column, count, poison);
  return format.bytes == 8 ? holds<std::uint64_t>(column, count, poison)
                           : holds<std::uint16_t>(column, count, poison);
}

}  // namespace

Bench::Bench(Session& session, std::span<const Probe> probes, const Inputs& inputs,
             std::size_t capacity, bool compare_on_device)
    : session_(session),
      probes_(probes),
      inputs_(inputs),
      capacity_(capacity),
      queue_(session.context, session.device),
      kernels_(probes.size()) {
  std::size_t widest = 0;
  for (const Function* result : inputs.function().results()) {
    const Format& format = result->result_format(inputs.type());
    result_formats_.push_back(&format);
    current_.emplace_back(session.context, CL_MEM_READ_WRITE, capacity * format.bytes);
    if (compare_on_device)
      last_read_.emplace_back(session.context, CL_MEM_READ_WRITE, capacity * format.bytes);
    widest = std::max(widest, format.bytes);
  }
  for (std::size_t i = 0; i < kPoisons.size(); ++i) {
    std::vector<std::byte> poison(capacity * widest, kPoisons[i]);
    poisons_[i] = cl::Buffer(session.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                             poison.size(), poison.data());
  }
  if (compare_on_device) comparer_ = Comparer::create(session, queue_);
}

std::byte* Bench::allocate(std::size_t bytes) {
  return host_memory_.emplace_back(session_.context, queue_, bytes).data();
}

const WritableColumns& Bench::inputs(Feed feed) {
  InputBuffers& buffers = feeds_[static_cast<std::size_t>(feed)];
  for (std::size_t i = buffers.device.size(); i < inputs_.function().arity(); ++i) {
    const std::size_t bytes =
        capacity_ * inputs_.function().operand_format(i, inputs_.type()).bytes;
    buffers.host[i] = allocate(bytes);
    buffers.device.emplace_back(session_.context, CL_MEM_READ_ONLY, bytes);
  }
  return buffers.host;
}

void Bench::upload(Feed feed, std::size_t count) {
  const InputBuffers& buffers = feeds_[static_cast<std::size_t>(feed)];
  const std::size_t padded = round_up(count, kLaunchQuantum);
  const Operands last = inputs_.load(readable(buffers.host), count - 1);
  for (std::size_t i = count; i < padded; ++i) inputs_.store(buffers.host, i, last);
  for (std::size_t i = 0; i < buffers.device.size(); ++i) {
    const std::size_t bytes = padded * inputs_.function().operand_format(i, inputs_.type()).bytes;
    queue_.enqueueWriteBuffer(buffers.device[i], CL_FALSE, 0, bytes, buffers.host[i]);
  }
}

void Bench::forget_outputs() {
  results_in_use_ = 0;
  last_read_copy_ = nullptr;
}

Bench::Kernel& Bench::kernel_for(std::size_t probe) {
  Kernel& entry = kernels_[probe];
  if (entry.work_group == 0) {
    entry.kernel =
        cl::Kernel(probes_[probe].program, kernel_name(probes_[probe].task->what).c_str());
    const std::size_t allowed =
        std::min(entry.kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(session_.device),
                 session_.device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().front());
    entry.work_group = std::bit_floor(std::clamp<std::size_t>(allowed, 1, kLargestWorkGroup));
  }
  return entry;
}

void Bench::enqueue(std::size_t probe, Feed feed, std::size_t count, std::size_t poison) {
  auto& [kernel, work_group] = kernel_for(probe);
  const std::size_t width = probes_[probe].task->what.width;
  const std::size_t work_items = round_up(round_up(count, kLaneGroup) / width, work_group);
  cl_uint argument = 0;
  for (std::size_t i = 0; i < current_.size(); ++i) {
    queue_.enqueueCopyBuffer(poisons_[poison], current_[i], 0, 0,
                             work_items * width * result_formats_[i]->bytes);
    kernel.setArg(argument++, current_[i]);
  }
  for (const cl::Buffer& input : feeds_[static_cast<std::size_t>(feed)].device)
    kernel.setArg(argument++, input);
  queue_.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(work_items),
                              cl::NDRange(work_group));
}

bool Bench::repeats_last_read(std::size_t count) {
  if (!comparer_ || last_read_copy_ == nullptr || count % kLaunchQuantum != 0) return false;
  for (std::size_t i = 0; i < current_.size(); ++i) {
    if (!comparer_->equal(current_[i], last_read_[i], count * result_formats_[i]->bytes))
      return false;
  }
  return true;
}

Bench::HostResults& Bench::read_back(std::size_t count) {
  if (results_in_use_ == results_.size()) {
    HostResults& fresh = results_.emplace_back();
    for (std::size_t i = 0; i < current_.size(); ++i) {
      fresh.output.columns[i] = fresh.columns[i] = allocate(capacity_ * result_formats_[i]->bytes);
    }
  }
  HostResults& results = results_[results_in_use_++];
  for (std::size_t i = 0; i < current_.size(); ++i) {
    queue_.enqueueReadBuffer(current_[i], CL_TRUE, 0, count * result_formats_[i]->bytes,
                             results.columns[i]);
    results.output.unwritten[i].clear();
  }
  return results;
}

void Bench::confirm_unwritten(HostResults& results, std::size_t probe, Feed feed,
                              std::size_t count) {
  enqueue(probe, feed, count, 1);
  const HostResults& again = read_back(count);
  for (std::size_t r = 0; r < current_.size(); ++r) {
    const Format& format = *result_formats_[r];
    for (std::size_t i = 0; i < count; ++i) {
      if (format.load(results.columns[r], i) != poison_bits(format, 0) ||
          format.load(again.columns[r], i) != poison_bits(format, 1))
        continue;
      results.output.unwritten[r].resize(capacity_ / kTileSize);
      results.output.unwritten[r][i / kTileSize].set(i % kTileSize);
    }
  }
  --results_in_use_;
}

bool Bench::same_results(const HostResults& a, const HostResults& b, std::size_t count) const {
  for (std::size_t i = 0; i < current_.size(); ++i) {
    if (std::memcmp(a.columns[i], b.columns[i], count * result_formats_[i]->bytes) != 0)
      return false;
  }
  return true;
}

const Output& Bench::launch(std::size_t probe, Feed feed, std::size_t count) {
  const Watch watch = session_.parent.watch(Step::Launch, *probes_[probe].task);
  enqueue(probe, feed, count, 0);
  if (repeats_last_read(count)) return last_read_copy_->output;

  HostResults& results = read_back(count);
  for (std::size_t i = 0; i < current_.size(); ++i) {
    if (!holds_poison(*result_formats_[i], results.columns[i], count)) continue;
    // Equal bits could be a true result in one kernel and unwritten in another: share nothing.
    confirm_unwritten(results, probe, feed, count);
    return results.output;
  }
  const auto earlier = results_.begin() + static_cast<std::ptrdiff_t>(results_in_use_) - 1;
  const auto twin = std::find_if(results_.begin(), earlier, [&](const HostResults& other) {
    return same_results(other, results, count);
  });
  if (twin != earlier) --results_in_use_;
  last_read_copy_ = &*twin;
  if (comparer_) std::swap(current_, last_read_);
  return twin->output;
}

}  // namespace clgauge
