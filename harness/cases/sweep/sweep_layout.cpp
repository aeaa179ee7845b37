#include "harness/cases/sweep/sweep_layout.hpp"

#include <algorithm>

#include "harness/cases/sweep/device_screen.hpp"

namespace clgauge {
namespace {

// For all threads' buffers together, should every kernel return something different.
constexpr std::size_t kHostBudget = std::size_t{512} << 20U;
// Other workers, and other programs, need some too.
constexpr std::size_t kSharesOfDeviceMemory = 16;

// A CPU driver is fastest while a chunk or stretch stays in cache. It computes on the same cores,
// and one more thread uses them while the others wait for it. When it screens too, it has all the
// work.
SweepLayout best_for_cpu(bool screened, std::size_t cores) {
  constexpr std::size_t kChunk = 32 * kLaunchQuantum;
  const std::size_t pieces = std::clamp<std::size_t>(32 * cores, 64, 512);
  if (screened) return {std::min<std::size_t>(cores, 2), cores, kChunk, pieces * kPieceSize};
  return {cores > 1 ? cores + 1 : 1, 1, kChunk, kChunk};
}

// A GPU driver takes its calls one at a time, so it gets few and large ones, from just enough
// threads to overlap copying, computing and judging. Their judges wait about a third of the time.
SweepLayout best_for_gpu(bool screened, std::size_t cores) {
  const std::size_t threads = std::min<std::size_t>(cores, screened ? 4 : 8);
  return {threads, 3 * cores / 2 / threads, 64 * kLaunchQuantum,
          DeviceScreen::kMostPieces * kPieceSize};
}

}  // namespace

SweepLayout lay_out_sweep(const Session& session, const Inputs& inputs, std::size_t members,
                          bool screened, std::size_t cores) {
  SweepLayout layout =
      session.on_cpu() ? best_for_cpu(screened, cores) : best_for_gpu(screened, cores);
  const Function& function = inputs.function();
  const std::size_t buffers = (members + 1) * function.results().size() + 3 * function.arity();
  const std::size_t element = std::max(inputs.type().bytes, kInt.bytes);
  const std::size_t allocatable =
      std::max<std::size_t>(session.limits.largest_buffer / element / kLaunchQuantum, 1) *
      kLaunchQuantum;
  const auto within = [&](std::size_t wanted, std::size_t budget) {
    const std::size_t affordable = budget / layout.threads / buffers / element;
    return round_up(std::clamp<std::uint64_t>(std::min<std::uint64_t>(affordable, inputs.size()), 1,
                                              std::min(wanted, allocatable)),
                    kLaunchQuantum);
  };
  layout.chunk_size = within(layout.chunk_size, kHostBudget);
  if (!screened) {
    layout.stretch_size = layout.chunk_size;
  } else if (session.on_cpu()) {
    layout.stretch_size = within(layout.stretch_size, kHostBudget);
  } else {
    layout.stretch_size =
        within(layout.stretch_size, session.limits.global_memory / kSharesOfDeviceMemory);
  }
  return layout;
}

}  // namespace clgauge
