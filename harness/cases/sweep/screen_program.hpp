// Which sweeps a device can screen, and the program that does it.
#pragma once

#include "harness/inputs/inputs.hpp"
#include "harness/launch/session.hpp"

namespace clgauge {

// Nothing if the sweep is not one for it, or the device cannot build it.
std::optional<Program> build_device_screen(Session& session, Tasks tasks, const Inputs& inputs);

// The inputs that it can make: the first index, and one past the last.
std::array<std::uint64_t, 2> screened_indices(const Inputs& inputs);

// The most ordinals from a piece's first input to its last.
std::uint32_t piece_span(const Enumeration& enumeration);

// The work-items that share a piece. On a CPU, the compiler vectorises the loop of a lone one.
inline std::size_t items_per_piece(const Session& session) { return session.on_cpu() ? 1 : 128; }

}  // namespace clgauge
