// One thread's queue, kernels and buffers for running the cases of one function and type.
#pragma once

#include <deque>
#include <span>

#include "harness/build/programs.hpp"
#include "harness/host_memory.hpp"
#include "harness/judge/chunk_judge.hpp"
#include "harness/launch/comparer.hpp"
#include "harness/launch/mirrored_buffer.hpp"

namespace clgauge {

inline constexpr std::size_t kLargestWorkGroup = 256;
// Any width fills whole work-groups with this many inputs, so one work-group size serves all
// launches. PoCL compiles a kernel again for each size.
inline constexpr std::size_t kLaunchQuantum = kLaneGroup * kLargestWorkGroup;
static_assert(kLaunchQuantum == kPieceSize);

// The largest power of two up to `wanted` that the device allows this kernel.
std::size_t work_group_for(const cl::Kernel& kernel, const cl::Device& device, std::size_t wanted);

// A CPU driver vectorises a scalar kernel across work-items, and may then call other routines than
// for a lone work-item. PoCL and rusticl inline the same routine either way.
inline bool vectorises_across_work_items(const DeviceInfo& device) {
  return device.platform != "Portable Computing Language" && device.platform != "rusticl";
}

// Which inputs a kernel is given: all; stand-ins for those that finite math excludes; or only
// those.
enum class Feed : std::uint8_t { All, Finite, StandIns };

inline Feed feed_for(const Rules& rules) {
  return rules[0].assumes_finite ? Feed::Finite : Feed::All;
}

class ProbeKernel {
 public:
  ProbeKernel(const Session& session, const Probe& probe);

  // How many inputs a launch on `count` of them reads.
  [[nodiscard]] std::size_t padded(std::size_t count) const;
  // The arguments are the results' buffers, then the inputs'.
  void enqueue(const cl::CommandQueue& queue, std::span<const cl::Buffer> arguments,
               std::size_t count);

 private:
  cl::Kernel kernel_;
  std::size_t width_;
  std::size_t work_group_;
};

struct BenchSetup {
  std::size_t capacity;  // in inputs; a multiple of kLaunchQuantum
  bool compare_on_device;
  bool warms_up;  // true of the bench that launches each kernel first
};

class Bench {
 public:
  Bench(Session& session, std::span<const Probe> probes, const Inputs& inputs,
        const BenchSetup& setup);

  // Where to put the next inputs.
  WritableColumns inputs(Feed feed);
  // Pads the inputs and sends them to the device.
  void upload(Feed feed, std::size_t count);
  // Frees the outputs of earlier launches for reuse.
  void forget_outputs() { results_in_use_ = 0; }
  // Kernels whose results are identical get the same Output.
  const Output& launch(std::size_t probe, Feed feed, std::size_t count);

 private:
  using Buffers = std::deque<MirroredBuffer>;

  struct Results {
    Buffers buffers;
    Output output;
    // Equal bits could be a true result of one kernel and unwritten by another.
    bool holds_poison = false;
  };

  struct Launch {
    std::size_t probe;
    Feed feed;
    std::size_t count;
  };

  void warm_up(std::size_t probe, std::size_t count);
  Results& enqueue(const Launch& launch, std::size_t poison);
  void download(Results& results, std::size_t count) const;
  void confirm_unwritten(Results& results, const Launch& launch);
  // An earlier output whose every buffer is `equal` to the newest one's, which it then frees.
  template <class Equal>
  const Output* take_twin(std::size_t count, Equal equal);

  Session& session_;
  std::span<const Probe> probes_;
  const Inputs& inputs_;
  std::size_t capacity_;
  bool warms_up_;
  std::vector<const Format*> result_formats_;
  cl::CommandQueue queue_;
  std::optional<Comparer> comparer_;
  std::vector<std::optional<ProbeKernel>> kernels_;
  std::array<Buffers, 3> feeds_;
  std::deque<Results> results_;
  std::size_t results_in_use_ = 0;
};

}  // namespace clgauge
