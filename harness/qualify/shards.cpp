#include "harness/qualify/shards.hpp"

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/base/lists.hpp"
#include "harness/base/text.hpp"
#include "harness/qualify/baseline.hpp"

namespace clgauge {
namespace {

using NamedRun = std::pair<std::string, RunResults>;

constexpr std::uint64_t kMostShards = 10000;

std::optional<std::string> mismatch(const DeviceInfo& earlier, const DeviceInfo& later) {
  if (earlier.name != later.name || earlier.platform != later.platform)
    return formatted("another device ({}, not {})", earlier.name, later.name);
  if (earlier.driver != later.driver)
    return formatted("another driver ({}, not {})", earlier.driver, later.driver);
  if (earlier.driver_build != later.driver_build || !(earlier.capabilities == later.capabilities)) {
    return "another build of the driver " + earlier.driver;
  }
  return std::nullopt;
}

void check_is_whole_shard(const NamedRun& part, const NamedRun& first) {
  const auto& [name, run] = part;
  if (!run.shard) throw UsageError(name + " is not a shard; it was run without --shard");
  if (const auto difference = mismatch(run, first.second)) {
    throw UsageError(
        formatted("{} is not of the same run as {}: it has {}", name, first.first, *difference));
  }
  if (run.shard->count != first.second.shard.value().count) {
    throw UsageError(
        formatted("{} and {} divide the run into different numbers of shards", name, first.first));
  }
  const auto is_whole = [size = run.shard->positions.size()](const DeviceResults& device) {
    return device.cases.size() == size;
  };
  if (run.is_unfinished || !std::ranges::all_of(run.devices, is_whole)) {
    throw UsageError(name + " is unfinished; complete it with --resume");
  }
}

void check_all_present(const std::vector<NamedRun>& shards) {
  std::map<std::size_t, std::string> present;
  for (const auto& [name, run] : shards) {
    const auto [other, is_new] = present.emplace(run.shard.value().index, name);
    if (!is_new)
      throw UsageError(formatted("{} and {} are both shard {}", other->second, name, other->first));
  }
  const std::size_t count = shards.front().second.shard.value().count;
  for (std::size_t index = 1; index <= count; ++index) {
    if (!present.contains(index))
      throw UsageError(formatted("shard {}/{} is missing", index, count));
  }
}

}  // namespace

Shard keep_shard(Plan& plan, std::string_view text) {
  const std::vector<std::string> numbers = split(text, '/');
  if (numbers.size() != 2)
    throw UsageError(formatted("--shard '{}' is not I/N, such as 1/4", text));
  Shard shard{0, parse_count(numbers[1], "N in --shard I/N", 1, kMostShards), {}};
  shard.index = parse_count(numbers[0], "I in --shard I/N", 1, shard.count);

  // Cases that share their truths stay together if there are enough such sweeps. Dealing them out
  // type by type gives each shard its share of the costly doubles.
  const auto sweep_of = [](const Case& c) {
    return std::pair(c.is_whole_kernel() ? c.kernel : std::string(c.type->name), c.function);
  };
  std::map<decltype(sweep_of(plan.cases.front())), std::size_t> turns;
  for (const Case& c : plan.cases) turns[sweep_of(c)] = 0;
  std::size_t next_turn = 0;
  for (auto& [sweep, turn] : turns) turn = next_turn++;
  std::vector<Case> kept;
  for (std::size_t position = 0; position < plan.cases.size(); ++position) {
    const std::size_t turn =
        turns.size() >= shard.count ? turns[sweep_of(plan.cases[position])] : position;
    if (turn % shard.count + 1 != shard.index) continue;
    kept.push_back(plan.cases[position]);
    shard.positions.push_back(position);
  }
  plan.cases = std::move(kept);
  return shard;
}

std::optional<std::string> mismatch(const RunResults& earlier, const RunResults& later) {
  if (earlier.version != later.version) return "results from clgauge " + earlier.version;
  if (inputs_text(earlier.settings) != inputs_text(later.settings)) {
    return formatted("other inputs ({}, not {})", inputs_text(earlier.settings),
                     inputs_text(later.settings));
  }
  if (earlier.selection != later.selection) return "another selection of cases or options";
  if (earlier.devices.size() != later.devices.size())
    return formatted("{}, not {}", counted(earlier.devices.size(), "device"), later.devices.size());
  for (std::size_t i = 0; i < earlier.devices.size(); ++i) {
    if (auto difference = mismatch(earlier.devices[i].device, later.devices[i].device))
      return difference;
  }
  return std::nullopt;
}

RunResults merge_shards(std::vector<NamedRun> shards) {
  for (const NamedRun& part : shards) check_is_whole_shard(part, shards.front());
  check_all_present(shards);
  std::ranges::sort(shards, {},
                    [](const NamedRun& part) { return part.second.shard.value().index; });

  RunResults merged = shards.front().second;
  merged.shard.reset();
  for (std::size_t d = 0; d < merged.devices.size(); ++d) {
    std::map<std::size_t, CaseResult> in_order;
    DeviceResults& device = merged.devices[d];
    for (auto& [name, run] : shards) {
      DeviceResults& part = run.devices[d];
      for (std::size_t i = 0; i < part.cases.size(); ++i) {
        if (!in_order.emplace(run.shard.value().positions[i], std::move(part.cases[i])).second)
          throw UsageError(name + " is damaged: it gives a case the position of another");
      }
      device.traces.merge(part.traces);
      for (const std::string& note : part.notes) add_if_new(device.notes, note);
      for (const std::string& problem : run.problems) add_if_new(merged.problems, problem);
      merged.started = std::min(merged.started, run.started);
    }
    device.cases.clear();
    for (auto& [position, result] : in_order) device.cases.push_back(std::move(result));
  }
  return merged;
}

}  // namespace clgauge
