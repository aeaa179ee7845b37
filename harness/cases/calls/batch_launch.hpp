// Launches one batch's kernel over all its operands, and judges the results.
#pragma once

#include "harness/cases/calls/batch.hpp"
#include "harness/launch/session.hpp"

namespace clgauge {

// Returns what was seen of each call site.
std::vector<SiteOutcome> launch_batch(Session& session, const Batch& batch, const Program& program,
                                      const std::string& kernel, std::size_t cores);

}  // namespace clgauge
