// One thread's queue, kernels and buffers for running the cases of one function and type.
#pragma once

#include <deque>
#include <span>

#include "harness/base/lists.hpp"
#include "harness/cases/sweep/chunk_judge.hpp"
#include "harness/cases/sweep/comparer.hpp"
#include "harness/cases/sweep/mirrored_buffer.hpp"
#include "harness/launch/session.hpp"
#include "harness/model/readback.hpp"

namespace clgauge {

inline constexpr std::size_t kLargestWorkGroup = 256;
// Any width fills whole work-groups with this many inputs, so one work-group size serves all
// launches. PoCL compiles a kernel again for each size.
inline constexpr std::size_t kLaunchQuantum = kLaneGroup * kLargestWorkGroup;
static_assert(kLaunchQuantum == kPieceSize);

// A case whose kernel has been built.
struct SweepMember {
  const Task* task;
  Program program;
  bool solitary = false;  // launched in work-groups of one work-item
};

std::vector<const Task*> tasks_of_members(std::span<const SweepMember> members);

// Which inputs a kernel is given: all; stand-ins for those that finite math excludes; or only
// those.
enum class InputSet : std::uint8_t { All, Finite, StandIns };

inline InputSet input_set_for(const Rules& rules) {
  return rules[0].assumes_finite ? InputSet::Finite : InputSet::All;
}

class SweepKernel {
 public:
  SweepKernel(const Session& session, const SweepMember& member);

  // How many inputs a launch on `count` of them reads.
  [[nodiscard]] std::size_t padded(std::size_t count) const;
  // The arguments are the results' buffers, then the inputs'.
  void enqueue(Queue& queue, std::span<const Passed> arguments, std::size_t count) const;

 private:
  Kernel kernel_;
  std::size_t width_;
  std::size_t work_group_;
};

struct LauncherSetup {
  std::size_t capacity;  // in inputs; a multiple of kLaunchQuantum
  bool compare_on_device;
  bool warms_up;  // true of the one that launches each kernel first
};

class SweepLauncher {
 public:
  SweepLauncher(Session& session, std::span<const SweepMember> members, const Inputs& inputs,
                const LauncherSetup& setup);

  // Where to put the next inputs.
  WritableColumns inputs(InputSet input_set);
  // Pads the inputs and sends them to the device.
  void upload(InputSet input_set, std::size_t count);
  // Frees the outputs of earlier launches for reuse.
  void forget_outputs() { results_in_use_ = 0; }
  // Kernels whose results are identical get the same ResultColumns.
  const ResultColumns& launch(std::size_t member, InputSet input_set, std::size_t count);

 private:
  using Buffers = std::deque<MirroredBuffer>;

  struct Results {
    Buffers buffers;
    ResultColumns output;
    // Equal bits could be a true result of one kernel and unwritten by another.
    bool holds_poison = false;
  };

  struct Order {
    std::size_t member;
    InputSet input_set;
    std::size_t count;
  };

  void warm_up(std::size_t member, std::size_t count);
  Results& enqueue(const Order& order, std::size_t poison);
  void download(Results& results, std::size_t count) const;
  void confirm_unwritten(Results& results, const Order& order);
  // An earlier output whose every buffer is `equal` to the newest one's, which it then frees.
  template <class Equal>
  const ResultColumns* take_twin(std::size_t count, Equal equal);

  Session& session_;
  std::span<const SweepMember> members_;
  const Inputs& inputs_;
  std::size_t capacity_;
  bool warms_up_;
  std::vector<const Format*> result_formats_;
  std::shared_ptr<Queue> queue_;
  std::optional<Comparer> comparer_;
  std::vector<std::optional<SweepKernel>> kernels_;
  std::array<Buffers, 3> input_sets_;
  std::deque<Results> results_;
  std::size_t results_in_use_ = 0;
};

}  // namespace clgauge
