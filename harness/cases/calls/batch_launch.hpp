// Launches one batch's kernel over all its operands, and judges the results.
#pragma once

#include "harness/cases/calls/batch.hpp"
#include "harness/launch/session.hpp"

namespace clgauge {

// Returns a tally for each call.
std::vector<SiteTally> launch_batch(Session& session, const Batch& batch, const Program& program,
                                    const std::string& kernel, std::size_t cores);

}  // namespace clgauge
