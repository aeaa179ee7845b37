// One thread's queue, kernels and buffers for running the cases of one function and type.
#pragma once

#include <deque>
#include <span>

#include "harness/build/programs.hpp"
#include "harness/judge/chunk_judge.hpp"
#include "harness/launch/comparer.hpp"
#include "harness/launch/host_buffer.hpp"

namespace clgauge {

inline constexpr std::size_t kLargestWorkGroup = 256;
// Any width fills whole work-groups with this many inputs, so one work-group size serves all
// launches. PoCL compiles a kernel again for each size.
inline constexpr std::size_t kLaunchQuantum = kLaneGroup * kLargestWorkGroup;

constexpr std::size_t round_up(std::size_t value, std::size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

// Which inputs a kernel is given: all, or with stand-ins for those that finite math excludes.
enum class Feed : std::uint8_t { All, Finite };

class Bench {
 public:
  // `capacity` is a multiple of kLaunchQuantum.
  Bench(Session& session, std::span<const Probe> probes, const Inputs& inputs, std::size_t capacity,
        bool compare_on_device);

  // Where to put the next inputs.
  const WritableColumns& inputs(Feed feed);
  // Pads the inputs and sends them to the device.
  void upload(Feed feed, std::size_t count);
  // Frees the outputs of earlier launches for reuse.
  void forget_outputs();
  // Kernels whose results are identical get the same Output.
  const Output& launch(std::size_t probe, Feed feed, std::size_t count);

 private:
  struct InputBuffers {
    WritableColumns host{};
    std::vector<cl::Buffer> device;
  };

  struct HostResults {
    std::array<std::byte*, kMaxResults> columns{};
    Output output;
  };

  struct Kernel {
    cl::Kernel kernel;
    std::size_t work_group = 0;
  };

  using DeviceResults = std::vector<cl::Buffer>;

  std::byte* allocate(std::size_t bytes);
  Kernel& kernel_for(std::size_t probe);
  void enqueue(std::size_t probe, Feed feed, std::size_t count, std::size_t poison);
  bool repeats_last_read(std::size_t count);
  HostResults& read_back(std::size_t count);
  void confirm_unwritten(HostResults& results, std::size_t probe, Feed feed, std::size_t count);
  [[nodiscard]] bool same_results(const HostResults& a, const HostResults& b,
                                  std::size_t count) const;

  Session& session_;
  std::span<const Probe> probes_;
  const Inputs& inputs_;
  std::size_t capacity_;
  std::vector<const Format*> result_formats_;
  cl::CommandQueue queue_;
  std::optional<Comparer> comparer_;
  std::vector<Kernel> kernels_;
  std::deque<HostBuffer> host_memory_;
  std::array<InputBuffers, 2> feeds_;
  std::array<cl::Buffer, 2> poisons_;
  DeviceResults current_;
  DeviceResults last_read_;
  const HostResults* last_read_copy_ = nullptr;
  std::deque<HostResults> results_;
  std::size_t results_in_use_ = 0;
};

}  // namespace clgauge
