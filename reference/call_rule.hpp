// The rule for whole calls of one overload, on one device and options. It serves every row of the
// table, at the price of working out the truth for each lane.
#pragma once

#include "reference/overload.hpp"
#include "reference/verdict.hpp"

namespace clgauge {

// One lane of one of a call's results.
struct ResultLane {
  std::size_t lane;
  std::size_t result = 0;
};

class CallRule {
 public:
  CallRule(Overload overload, const Capabilities& device, BuildOptions options);

  [[nodiscard]] const Overload& overload() const { return overload_; }
  [[nodiscard]] const BuildOptions& options() const { return options_; }
  [[nodiscard]] Version language() const { return language_; }
  // One for each result; none unless the row has a truth and bounds.
  [[nodiscard]] const Rules& rules() const { return rules_; }

  // What the device may do to floating operands, and to a floating result. Null for integers.
  [[nodiscard]] const Rule* of_operands() const { return reading_ ? &*reading_ : nullptr; }
  [[nodiscard]] const Rule* of_result() const { return writing_ ? &*writing_ : nullptr; }

  // Whether a result that is not permitted is a violation.
  [[nodiscard]] bool binds() const { return waiver_.empty(); }
  // Why accuracy can only be measured; empty if a bound applies.
  [[nodiscard]] std::string_view why_unbounded() const;
  // Whether it has a bound at all, binding or not.
  [[nodiscard]] bool has_yardstick(std::size_t result) const {
    return rules_.empty() || rules_[result].bound.kind != Bound::Kind::None;
  }
  // If one number of ulps bounds every result.
  [[nodiscard]] std::optional<double> bound_ulps() const;

  // Whether a valid program may pass this lane's operands. If lanes mix, lane 0 stands for all.
  [[nodiscard]] bool admits(const LaneOperands& operands, std::size_t lane) const;
  [[nodiscard]] Verdict judge(const LaneOperands& operands, ResultLane which, Bits got) const;
  // If one reading of the specification lets this lane hold anything, even what was there before.
  [[nodiscard]] std::optional<Dispute> open_to_dispute(const LaneOperands& operands,
                                                       std::size_t lane) const;
  // For these very operands, flushing and other excuses aside.
  [[nodiscard]] std::optional<Allowed> allowed(const LaneOperands& operands,
                                               ResultLane which) const;
  // NaN if the result is left open.
  [[nodiscard]] Real truth(const LaneOperands& operands, ResultLane which) const;

  // The bound in words, with its section.
  [[nodiscard]] std::string citation() const;
  // The part of the specification that decides this lane, in words.
  [[nodiscard]] std::string citation(const LaneOperands& operands, ResultLane which) const;

 private:
  enum class Fit : std::uint8_t { Close, Excused, Outside };

  [[nodiscard]] Call call(const LaneOperands& operands, std::size_t lane) const;
  [[nodiscard]] Fit fit(const Allowed& allowed, Real got) const;
  [[nodiscard]] bool fits_a_rereading(LaneOperands operands, std::size_t lane, Real got,
                                      std::size_t position) const;
  [[nodiscard]] bool has_subnormal_operand(const LaneOperands& operands, std::size_t lane) const;

  Overload overload_;
  BuildOptions options_;
  Version language_;
  bool from_spirv_;
  Rules rules_;
  std::optional<Rule> reading_;
  std::optional<Rule> writing_;
  std::string_view waiver_;
};

}  // namespace clgauge
