// The search for worst cases, which comes before a sweep and gives it more inputs to judge.
#pragma once

#include <span>

#include "harness/build/programs.hpp"
#include "harness/inputs/inputs.hpp"

namespace clgauge {

struct SearchResult {
  std::vector<Operands> inputs;  // whole lane groups
  std::uint64_t tried = 0;
};

// Runs the probe for `settings.search_seconds`, with a hunter on each core. The result includes the
// settings' leads for this function and type.
SearchResult search(Session& session, const Probe& probe, const Rules& rules, const Inputs& inputs,
                    const InputSettings& settings, std::size_t cores);

}  // namespace clgauge
