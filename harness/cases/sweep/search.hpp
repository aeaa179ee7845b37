// The search for worst cases, which comes before a sweep and gives it more inputs to judge.
#pragma once

#include <span>

#include "harness/cases/sweep/sweep_launcher.hpp"
#include "harness/inputs/inputs.hpp"

namespace clgauge {

struct SearchResult {
  std::vector<Operands> inputs;  // whole lane groups
  std::uint64_t tried = 0;
};

// Runs the case for `settings.search_seconds`, on each core. The result includes
// the settings' leads for this function and type.
SearchResult search(Session& session, const SweepMember& member, const Rules& rules,
                    const Inputs& inputs, const InputSettings& settings, std::size_t cores);

}  // namespace clgauge
