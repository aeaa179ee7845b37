// Launches one batch's kernel over all its operands, and judges the results.
#pragma once

#include "harness/calls/batch.hpp"
#include "harness/launch/session.hpp"

namespace clgauge {

// Returns a tally for each statement.
std::vector<SiteTally> launch_batch(Session& session, const Batch& batch,
                                    const cl::Program& program, const std::string& kernel,
                                    std::size_t cores);

}  // namespace clgauge
