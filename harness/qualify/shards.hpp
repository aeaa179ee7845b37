// Divides a plan among machines, and joins their results again.
#pragma once

#include "harness/model/results.hpp"
#include "harness/plan/selection.hpp"

namespace clgauge {

// `text` is I/N. Leaves only that shard's cases in the plan. Throws UsageError.
Shard keep_shard(Plan& plan, std::string_view text);

// Why these cannot be parts or continuations of one run, if they cannot. Shards may differ.
std::optional<std::string> mismatch(const RunResults& earlier, const RunResults& later);

// Each run comes with the name of its folder. Throws UsageError unless they are all the shards of
// one run.
RunResults merge_shards(std::vector<std::pair<std::string, RunResults>> shards);

}  // namespace clgauge
