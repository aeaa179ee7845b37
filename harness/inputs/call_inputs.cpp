#include "harness/inputs/call_inputs.hpp"

#include <algorithm>

#include "harness/inputs/special_values.hpp"

namespace clgauge {
namespace {

constexpr std::uint64_t kEverydayLanes = 8 * kLaneGroup;
constexpr std::uint64_t kMostRedraws = 24;

// Each value of each list at least once.
std::vector<Operands> staggered(const std::vector<std::vector<Bits>>& lists) {
  std::vector<Operands> all;
  for (const std::vector<Bits>& list : lists) all.resize(std::max(all.size(), list.size()));
  for (std::size_t k = 0; k < all.size(); ++k) {
    for (std::size_t i = 0; i < lists.size(); ++i)
      all[k][i] = lists[i][(k + 5 * i) % lists[i].size()];
  }
  return all;
}

// The number of all combinations of operands, if it is at most `limit`.
std::optional<std::uint64_t> combinations_up_to(std::uint64_t limit, const Overload& overload,
                                                const OperandSampler& sampler) {
  std::uint64_t count = 1;
  for (std::size_t i = 0; i < overload.operands.size(); ++i) {
    const std::uint64_t span = sampler.ordinals(i).span();
    if (overload.operands[i].lanes != overload.width || span >= limit / count) return std::nullopt;
    count *= span + 1;
  }
  return count;
}

}  // namespace

CallInputs::CallInputs(const CallRule& rule, const InputSettings& settings, bool beside_literals)
    : rule_(rule), overload_(rule.overload()), sampler_(overload_, settings) {
  if (overload_.operands.empty() || sampler_.range_is_empty()) return;
  const auto all = combinations_up_to(settings.samples, overload_, sampler_);
  if (beside_literals) {
    specials_ = staggered(sampler_.specials());
  } else if (all && !overload_.mixes_lanes()) {
    enumeration_.emplace(kLong, 0, *all);
  } else {
    specials_ = special_combinations(sampler_.specials());
  }
  const auto calls_for = [&](std::uint64_t lanes) {
    return (lanes + overload_.width - 1) / overload_.width;
  };
  // Where lanes mix, each special fills a whole vector, and then one lane of another.
  listed_calls_ = overload_.mixes_lanes() ? 2 * listed_lanes() : calls_for(listed_lanes());
  const bool may_be_suspect = !rule.why_unbounded().empty();
  if (beside_literals || may_be_suspect)
    everyday_calls_ = calls_for(beside_literals ? kLaneGroup : kEverydayLanes);
  const std::uint64_t samples = beside_literals ? 2 * kLaneGroup : settings.samples;
  calls_ = listed_calls_ + everyday_calls_ + (enumeration_ ? 0 : calls_for(samples));
}

std::uint64_t CallInputs::listed_lanes() const {
  return enumeration_ ? enumeration_->size() : specials_.size();
}

Operands CallInputs::listed(std::uint64_t index) const {
  index %= listed_lanes();
  if (!enumeration_) return specials_[index];
  auto rest = static_cast<std::uint64_t>(enumeration_->ordinal(index));
  Operands operands{};
  for (std::size_t i = 0; i < overload_.operands.size(); ++i) {
    const Ordinals& ordinals = sampler_.ordinals(i);
    operands[i] = overload_.operands[i].format->at_ordinal(
        ordinals.first + static_cast<std::int64_t>(rest % (ordinals.span() + 1)));
    rest /= ordinals.span() + 1;
  }
  return operands;
}

bool CallInputs::is_everyday(std::uint64_t call) const {
  return call >= listed_calls_ && call < listed_calls_ + everyday_calls_;
}

Operands CallInputs::first_choice(Place place) const {
  const auto [call, lane] = place;
  const std::uint64_t index = call * overload_.width + lane;
  if (is_everyday(call)) return sampler_.everyday(index);
  if (call >= listed_calls_) return sampler_.sample(index, 0);
  if (!overload_.mixes_lanes()) return listed(index);
  const bool is_special = call < listed_lanes() || call % overload_.width == lane;
  return is_special ? listed(call) : sampler_.everyday(index);
}

void CallInputs::put(const CallSite& site, std::size_t lane, Operands drawn,
                     LaneOperands& operands) const {
  for (std::size_t i = 0; i < overload_.operands.size(); ++i) {
    if (!site.literals[i].empty()) {
      operands[lane][i] = site.operands[lane][i];
    } else if (overload_.operands[i].lanes == overload_.width) {
      operands[lane][i] = drawn[i];
    } else if (lane == 0) {
      for (std::size_t each = 0; each < overload_.width; ++each) operands[each][i] = drawn[i];
    }
  }
}

Drawn CallInputs::draw(const CallSite& site, std::uint64_t call, LaneOperands& operands) const {
  const std::size_t width = overload_.width;
  Drawn drawn =
      site.everyday && (!site.varies || is_everyday(call)) ? Drawn::Everyday : Drawn::Other;
  if (!site.varies) {
    operands = site.operands;
    return drawn;
  }
  for (std::size_t lane = 0; lane < width; ++lane)
    put(site, lane, first_choice({call, lane}), operands);

  // Lanes that mix stand or fall together. A scalar operand comes with lane 0, which settles first.
  const std::size_t together = overload_.mixes_lanes() ? width : 1;
  for (std::size_t first = 0; first < width; first += together) {
    for (std::uint64_t attempt = 1; !rule_.admits(operands, first); ++attempt) {
      if (attempt > kMostRedraws) return Drawn::Nothing;
      drawn = Drawn::Other;
      for (std::size_t lane = first; lane < first + together; ++lane)
        put(site, lane, sampler_.sample(call * width + lane, attempt), operands);
    }
  }
  return drawn;
}

bool CallInputs::complete(CallSite& site) const {
  if (!site.varies) {
    for (std::size_t lane = 0; lane < (overload_.mixes_lanes() ? 1 : overload_.width); ++lane) {
      if (!rule_.admits(site.operands, lane)) return false;
    }
    return true;
  }
  constexpr std::uint64_t kMostTries = 4;
  LaneOperands operands{};
  for (std::uint64_t tries = 0; tries < kMostTries && calls_ > 0; ++tries) {
    if (draw(site, listed_calls_ + tries, operands) == Drawn::Nothing) continue;
    site.operands = operands;
    return true;
  }
  return false;
}

std::vector<CallSite> CallInputs::plain_sites() const {
  CallSite site{.varies = !overload_.operands.empty()};
  if (!complete(site)) return {};
  return {site};
}

}  // namespace clgauge
