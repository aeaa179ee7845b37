#include "reference/call_rule.hpp"

#include <algorithm>

namespace clgauge {
namespace {

std::optional<Rule> licence_for(const Overload& overload, const Format& format,
                                const Capabilities& device, const BuildOptions& options) {
  if (format.is_integer()) return std::nullopt;
  const bool stored = &format == &kHalf && overload.half_access() != HalfAccess::None;
  Rule rule = rules_for(*overload.function, stored ? kFloat : format, device, options).front();
  // OpenCL C 6.3.1.2: only the embedded profile may flush the halves that it loads and stores.
  if (stored) rule.flushes = device.embedded;
  return rule;
}

// The other ways in which the device may take an operand.
std::vector<Bits> rereadings(const Rule& rule, const Format& format, Bits bits) {
  const double value = format.decode(bits);
  if (is_signalling(value)) return {bits | Bits{1} << (format.precision - 2)};
  if (value == 0 ? rule.ignores_zero_sign : rule.flushes && format.is_subnormal(value))
    return {format.encode(0.0), format.encode(-0.0)};
  return {};
}

}  // namespace

CallRule::CallRule(Overload overload, const Capabilities& device, BuildOptions options)
    : overload_(std::move(overload)),
      options_(std::move(options)),
      language_(options_.language_on(device)),
      from_spirv_(device.from_spirv) {
  if (overload_.function->truth != nullptr)
    rules_ = rules_for(*overload_.function, *overload_.type, device, options_);
  if (!overload_.operands.empty())
    reading_ = licence_for(overload_, *overload_.operands[0].format, device, options_);
  writing_ = licence_for(overload_, *overload_.results[0].format, device, options_);
  for (const Rule* rule : {of_operands(), of_result()}) {
    if (rule != nullptr && !rule->binds()) waiver_ = rule->waiver;
  }
}

std::string_view CallRule::why_unbounded() const {
  return binds() && !has_yardstick(0) ? kNoBound : waiver_;
}

std::optional<double> CallRule::bound_ulps() const {
  if (!why_unbounded().empty()) return std::nullopt;
  if (const auto& bound = overload_.function->geometric)
    return bound->ulps(*overload_.type, overload_.width);
  if (rules_.empty()) return std::nullopt;
  return rules_[0].varies_by_input() ? std::nullopt : std::optional(rules_[0].largest_ulps());
}

Call CallRule::call(const LaneOperands& operands, std::size_t lane) const {
  return overload_.function->call(operands[lane], *overload_.type);
}

bool CallRule::admits(const LaneOperands& operands, std::size_t lane) const {
  if (!rules_.empty()) {
    const Call arguments = call(operands, lane);
    return is_covered(rules_[0], arguments,
                      rules_[0].assumes_finite ? overload_.function->truth(arguments) : 0);
  }
  const std::optional<Allowed> result = allowed(operands, {lane});
  // SPIR-V, unlike OpenCL C, makes the behaviour of such a division undefined.
  if (!result) return overload_.function->open_result_is_harmless && !from_spirv_;
  if (!(reading_ && reading_->assumes_finite) && !(writing_ && writing_->assumes_finite))
    return true;
  const auto is_finite = [&](const Operands& of_lane) {
    for (std::size_t i = 0; i < overload_.operands.size(); ++i) {
      if (!std::isfinite(overload_.operands[i].format->decode(of_lane[i]))) return false;
    }
    return true;
  };
  const std::size_t lanes = overload_.mixes_lanes() ? overload_.width : 1;
  return result->range.bounded() &&
         std::ranges::all_of(std::span(operands).subspan(lane, lanes), is_finite);
}

std::optional<Allowed> CallRule::allowed(const LaneOperands& operands, ResultLane which) const {
  if (rules_.empty()) return overload_.function->allowed(*this, operands, which.lane);
  const Rule& rule = rules_[which.result];
  const Call arguments = call(operands, which.lane);
  const Real truth = rule.function->truth(arguments);
  return Allowed{truth, permitted_results(rule, arguments, truth)};
}

Real CallRule::truth(const LaneOperands& operands, ResultLane which) const {
  return rules_.empty() ? allowed(operands, which).value_or(Allowed{kNan}).truth
                        : rules_[which.result].function->truth(call(operands, which.lane));
}

CallRule::Fit CallRule::fit(const Allowed& allowed, Real got) const {
  if (std::isnan(allowed.truth)) return std::isnan(got) ? Fit::Excused : Fit::Outside;
  const auto& [low, high] = allowed.range;
  if (got != 0 || !writing_) return allowed.range.contains(got) ? Fit::Close : Fit::Outside;
  const Format& format = *overload_.results[0].format;
  const bool may_be_subnormal = low == high ? format.is_subnormal(allowed.truth)
                                            : low < format.min_normal && high > -format.min_normal;
  if (writing_->flushes && may_be_subnormal) return Fit::Excused;
  const bool sign_fits = low != high || writing_->ignores_zero_sign ||
                         std::signbit(got) == std::signbit(low) ||
                         std::signbit(got) == std::signbit(high);
  return allowed.range.contains(got) && sign_fits ? Fit::Close : Fit::Outside;
}

bool CallRule::fits_a_rereading(LaneOperands operands, std::size_t lane, Real got,
                                std::size_t position) const {
  if (position == overload_.operands.size()) {
    const std::optional<Allowed> result = allowed(operands, {lane});
    return !result || fit(*result, got) != Fit::Outside;
  }
  if (fits_a_rereading(operands, lane, got, position + 1)) return true;
  const Format& format = *overload_.operands[position].format;
  if (format.is_integer()) return false;
  return std::ranges::any_of(rereadings(*reading_, format, operands[lane][position]),
                             [&](Bits bits) {
                               operands[lane][position] = bits;
                               return fits_a_rereading(operands, lane, got, position + 1);
                             });
}

bool CallRule::has_subnormal_operand(const LaneOperands& operands, std::size_t lane) const {
  const auto lanes = overload_.mixes_lanes() ? std::span(operands).first(overload_.width)
                                             : std::span(operands).subspan(lane, 1);
  return std::ranges::any_of(lanes, [&](const Operands& of_lane) {
    for (std::size_t i = 0; i < overload_.operands.size(); ++i) {
      const Format& format = *overload_.operands[i].format;
      if (format.is_subnormal(format.decode(of_lane[i]))) return true;
    }
    return false;
  });
}

std::optional<Dispute> CallRule::open_to_dispute(const LaneOperands& operands,
                                                 std::size_t lane) const {
  if (!rules_.empty() || overload_.function->dispute == nullptr || !binds()) return std::nullopt;
  return overload_.function->dispute(*this, operands, lane);
}

Verdict CallRule::judge(const LaneOperands& operands, ResultLane which, Bits got) const {
  const Format& format = *overload_.results[which.result].format;
  if (!rules_.empty())
    return clgauge::judge(rules_[which.result], call(operands, which.lane), format.decode(got));
  const std::optional<Allowed> result = allowed(operands, which);
  if (!result) return {Outcome::Unchecked};
  const Real value = format.value(got);
  const Fit fitness = fit(*result, value);
  if (fitness == Fit::Close) {
    const bool has_error = writing_ && value != result->truth;
    const bool stopped_at_largest = std::fabs(result->truth) > format.max_finite;
    if (stopped_at_largest) return {Outcome::Permitted};
    return {Outcome::Permitted, has_error ? ulp_error(format, value, result->truth) : 0};
  }
  if (fitness == Fit::Excused || (reading_ && fits_a_rereading(operands, which.lane, value, 0)))
    return {Outcome::Permitted};
  if (const auto dispute = open_to_dispute(operands, which.lane)) return disputed(*dispute);
  if (binds() && ((reading_ && reading_->disputes_subnormals() &&
                   has_subnormal_operand(operands, which.lane)) ||
                  (writing_ && writing_->disputes_subnormals() &&
                   are_both_tiny(format, value, result->truth))))
    return disputed(Dispute::UnsafeSubnormal);
  return {Outcome::Broken, ulp_error(format, value, result->truth)};
}

std::string CallRule::citation() const {
  return rules_.empty() ? overload_.function->rule : rules_[0].citation();
}

std::string CallRule::citation(const LaneOperands& operands, ResultLane which) const {
  if (rules_.empty()) return citation();
  const Rule& rule = rules_[which.result];
  const Call arguments = call(operands, which.lane);
  return clgauge::citation(rule, arguments, rule.function->truth(arguments));
}

}  // namespace clgauge
