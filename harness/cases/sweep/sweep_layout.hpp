// How a sweep is spread over threads and memory.
#pragma once

#include "harness/inputs/inputs.hpp"
#include "harness/launch/session.hpp"

namespace clgauge {

struct SweepLayout {
  std::size_t threads;
  std::size_t judges_per_thread;
  std::size_t chunk_size;    // the inputs that the host sends and judges at a time
  std::size_t stretch_size;  // those that a thread takes at a time
};

// `screened` is true if the device is to screen the results.
SweepLayout lay_out_sweep(const Session& session, const Inputs& inputs, std::size_t members,
                          bool screened, std::size_t cores);

}  // namespace clgauge
