#include "reference/verdict.hpp"

#include <algorithm>
#include <bit>

#include "reference/derived.hpp"

namespace clgauge {
namespace {

// How a result fits one reading of the arguments, best first.
enum class Fit : std::uint8_t { Close, Excused, Unbounded, Outside };

constexpr double kErrorOffset = 8;
constexpr Bits kHalfErrorStep = Bits{1} << 28;

// Overflowing truths all count alike, however far out they are.
Real saturated(const Format& format, Real truth) {
  return std::clamp(truth, -2 * format.overflow(), 2 * format.overflow());
}

bool admits_no_error(const Rule& rule, const Call& call) {
  return rule.edges_bind && rule.function->is_prescribed(call);
}

Interval correctly_rounded(const Rule& rule, Real truth) {
  const auto rounded = [&](bool nearest) {
    return rule.result_format().round(truth, nearest ? Rounding::Nearest : Rounding::TowardZero);
  };
  const double first = rounded(rule.may_round_to_nearest);
  const double second = rule.may_round_toward_zero ? rounded(false) : first;
  return {std::min(first, second), std::max(first, second)};
}

// The real numbers close enough to the truth. It reaches infinity when that is permitted.
Interval close_to(const Rule& rule, const Call& call, Real truth, bool exactly) {
  if (exactly || rule.rounds_once()) return correctly_rounded(rule, truth);
  if (rule.bound.kind == Bound::Kind::None) return kEverything;
  const Format& format = rule.result_format();
  Real tolerance = rule.tolerance(call.x(), saturated(format, truth));
  if (rule.function->formula_error != nullptr)
    tolerance = std::max(tolerance, rule.function->formula_error(call));
  const Interval close = within_tolerance(format, truth, tolerance);
  if (!rule.may_round_toward_zero || !std::isfinite(truth)) return close;
  const double truncated = format.round(truth, Rounding::TowardZero);
  return hull(close, {truncated, truncated});
}

bool zero_sign_is_permitted(const Rule& rule, double got, Real truth) {
  return std::signbit(got) == std::signbit(truth) || rule.ignores_zero_sign ||
         &rule.result_format() == &kInt || (rule.zero_may_be_positive && !std::signbit(got));
}

// OpenCL C 7.5.3: a permitted result that is subnormal before rounding may become either zero.
bool may_flush_result(const Rule& rule, const Interval& close, Real truth, bool exactly) {
  if (!rule.flushes) return false;
  const Format& format = rule.result_format();
  if (exactly || rule.rounds_once()) return format.is_subnormal(truth);
  return close.low < format.min_normal && close.high > -format.min_normal;
}

Fit fit_of_derived_form(const Rule& rule, const Call& call, double got) {
  if (rule.relaxed == nullptr || rule.relaxed->derived == nullptr) return Fit::Outside;
  const Interval derived = rule.relaxed->derived(DerivedArithmetic(rule.embedded), call);
  if (!derived.bounded()) return Fit::Unbounded;
  return derived.contains(got) ? Fit::Close : Fit::Outside;
}

Fit fit_of_bound(const Rule& rule, const Call& call, double got, Real truth) {
  if (std::isnan(truth)) {
    const bool anything_goes =
        rule.bound.kind == Bound::Kind::None && rule.function->prescribed == nullptr;
    return std::isnan(got) || anything_goes ? Fit::Excused : Fit::Outside;
  }
  const bool exactly = admits_no_error(rule, call);
  const Interval close = close_to(rule, call, truth, exactly);
  if (got == 0 && may_flush_result(rule, close, truth, exactly)) return Fit::Excused;
  if (close.contains(got)) {
    const bool sign_matters = got == 0 && (exactly || rule.rounds_once());
    return !sign_matters || zero_sign_is_permitted(rule, got, truth) ? Fit::Close : Fit::Outside;
  }
  // OpenCL C 7.2: signalling NaNs need no support. And what has no bound may be a NaN too.
  if (std::isnan(got) &&
      (close == kEverything || std::ranges::any_of(call.arguments, is_signalling))) {
    return Fit::Excused;
  }
  return fit_of_derived_form(rule, call, got);
}

Fit fit_of(const Rule& rule, const Call& call, double got, Real truth) {
  const Fit fit = fit_of_bound(rule, call, got, truth);
  if (rule.function->special == nullptr) return fit;
  const std::optional<bool> permitted = rule.function->special(rule, call, got);
  if (!permitted) return fit;
  return *permitted ? std::min(fit, Fit::Excused) : Fit::Outside;
}

bool has_subnormal_operand(const Rule& rule, const Call& call) {
  return std::ranges::any_of(call.arguments, [&](double v) { return rule.type->is_subnormal(v); });
}

// The best fit over every way that the device may read the operands from `position` on: a
// subnormal as either zero when it flushes, a zero as the other when signs are ignored.
Fit fit_of_rereading(const Rule& rule, const Call& call, double got, std::size_t position,
                     bool changed) {
  if (position == rule.function->arity()) {
    if (!changed) return Fit::Outside;
    if (!rule.function->is_defined_at(call)) return Fit::Excused;
    if (rule.assumes_finite && !is_finite(rule, call, rule.first_result->truth(call)))
      return Fit::Excused;
    return std::max(fit_of(rule, call, got, rule.function->truth(call)), Fit::Excused);
  }
  Fit best = fit_of_rereading(rule, call, got, position + 1, changed);
  const double operand = call.arguments[position];
  const bool may_change =
      operand == 0 ? rule.ignores_zero_sign : rule.flushes && rule.type->is_subnormal(operand);
  if (!may_change || !rule.function->signature.operands[position].is_same()) return best;
  for (const double zero : {std::copysign(0.0, operand), -std::copysign(0.0, operand)}) {
    if (best == Fit::Excused) break;
    Call reread = call;
    reread.arguments[position] = zero;
    best = std::min(best, fit_of_rereading(rule, reread, got, position + 1, true));
  }
  return best;
}

// Of a result that the rule as it stands forbids.
std::optional<Dispute> dispute_over(const Rule& rule, const Call& call, double got, Real truth) {
  if (!rule.binds()) return std::nullopt;
  if (rule.function->returns_a_sign && got * truth > 0) return Dispute::GammaSignSize;
  if (rule.disputes_subnormals() &&
      (has_subnormal_operand(rule, call) || are_both_tiny(rule.result_format(), got, truth)))
    return Dispute::UnsafeSubnormal;
  if (rule.plain != nullptr && judge(plain_rule(rule), call, got, truth).outcome != Outcome::Broken)
    return Dispute::RelaxedHalf;
  return std::nullopt;
}

// Where no bound binds, a half_ function is held to no more than the plain one would be.
bool is_as_good_as_plain(const Rule& rule, const Call& call, double got, Real truth) {
  if (rule.plain == nullptr) return false;
  const Outcome outcome = judge(plain_rule(rule), call, got, truth).outcome;
  return outcome == Outcome::Permitted || outcome == Outcome::Unbounded;
}

}  // namespace

UlpError ulp_error(const Format& format, Real got, Real truth) {
  if (std::isnan(got) || std::isnan(truth)) return kInfinity;
  truth = saturated(format, truth);
  Real value = got;
  if (std::isinf(got)) {
    value = got > 0 ? std::max(format.overflow(), truth) : std::min(-format.overflow(), truth);
  }
  return static_cast<UlpError>(
      std::min<Real>(std::fabs(value - truth) / format.ulp(truth), kLargestError));
}

bool is_covered(const Rule& rule, const Call& call, Real truth) {
  if (!rule.function->is_defined_at(call)) return false;
  for (std::size_t i = 0; i < rule.function->arity(); ++i) {
    const double magnitude = std::fabs(call.arguments[i]);
    if (magnitude < rule.magnitudes.low || magnitude > rule.magnitudes.high) return false;
  }
  return !rule.assumes_finite || is_finite(rule, call, truth);
}

Interval within_tolerance(const Format& format, Real truth, Real tolerance) {
  truth = saturated(format, truth);
  Interval close{sum_to_odd(truth, -tolerance), sum_to_odd(truth, tolerance)};
  if (close.high >= format.overflow()) close.high = kInfinity;
  if (close.low <= -format.overflow()) close.low = -kInfinity;
  return close;
}

bool is_finite(const Rule& rule, const Call& call, Real truth) {
  return std::ranges::all_of(call.arguments, [](double value) { return std::isfinite(value); }) &&
         std::isfinite(rule.first_result->result_format(*rule.type).round(truth));
}

bool is_subnormal_once_rounded(const Format& format, Real truth) {
  return format.is_subnormal(truth) && std::fabs(truth) > format.min_subnormal / Real{2};
}

bool involves_subnormal(const Rule& rule, const Call& call, Real truth) {
  return has_subnormal_operand(rule, call) ||
         is_subnormal_once_rounded(rule.result_format(), truth);
}

bool are_both_tiny(const Format& format, Real got, Real truth) {
  return !format.is_integer() && std::fabs(truth) < format.min_normal &&
         std::fabs(got) <= format.min_normal;
}

Verdict judge(const Rule& rule, const Call& call, double got, Real truth) {
  if (!is_covered(rule, call, truth)) return {Outcome::Unchecked};
  Fit fit = fit_of(rule, call, got, truth);
  const bool may_flush_operand = rule.flushes && has_subnormal_operand(rule, call);
  // OpenCL C 7.5.3: once an operand is flushed, "the sign of the zero is undefined".
  for (const double reading : {got, -got}) {
    if (fit > Fit::Excused) fit = std::min(fit, fit_of_rereading(rule, call, reading, 0, false));
    if (got != 0 || !may_flush_operand) break;
  }
  if (fit == Fit::Excused) return {Outcome::Permitted};

  const Format& format = rule.result_format();
  const UlpError error = ulp_error(format, got, truth);
  if (fit == Fit::Outside) {
    const std::optional<Dispute> dispute = dispute_over(rule, call, got, truth);
    if (dispute) return disputed(*dispute);
    return is_as_good_as_plain(rule, call, got, truth) ? Verdict{Outcome::Unbounded}
                                                       : Verdict{Outcome::Broken, error};
  }
  if (fit == Fit::Unbounded) return {Outcome::Unbounded};
  const bool perhaps_flushed = may_flush_operand || (rule.flushes && got == 0);
  const bool clamped = rule.may_round_toward_zero && std::fabs(got) == format.max_finite;
  return {Outcome::Permitted, perhaps_flushed || clamped ? kUnmeasured : error};
}

Interval permitted_results(const Rule& rule, const Call& call, Real truth) {
  if (!rule.function->is_defined_at(call)) return kEverything;
  if (std::isnan(truth)) return {truth, truth};
  Interval range = close_to(rule, call, truth, admits_no_error(rule, call));
  if (rule.relaxed != nullptr && rule.relaxed->derived != nullptr) {
    range = hull(range, rule.relaxed->derived(DerivedArithmetic(rule.embedded), call));
  }
  const Format& format = rule.result_format();
  return {format.round(range.low, Rounding::Up), format.round(range.high, Rounding::Down)};
}

std::string citation(const Rule& rule, const Call& call, Real truth) {
  const bool is_plain_ilogb = rule.function->uses_ilogb_macros && std::islessgreater(call.x(), 0.0);
  if (!rule.function->rule.empty() && !is_plain_ilogb) return rule.function->rule;
  if (rule.function->returns_a_sign && truth != 0)
    return "the sign of the gamma function (OpenCL C 6.15.2)";
  if (std::isnan(truth) || admits_no_error(rule, call)) {
    const Family family = rule.function->family;
    return family == Family::Arithmetic || family == Family::Division
               ? "the result that IEEE 754 defines (OpenCL C 7.2, 7.3)"
               : "a prescribed result, exactly (OpenCL C 7.5.1, C99 F.9)";
  }
  return rule.citation();
}

UlpError recorded_error(UlpError error) {
  if (error < 0 || std::isinf(error)) return error;
  const Bits rounded = std::bit_cast<Bits>(error + kErrorOffset) + kHalfErrorStep;
  return std::bit_cast<double>(rounded & ~(2 * kHalfErrorStep - 1)) - kErrorOffset;
}

UlpError next_error_step(UlpError recorded) {
  if (recorded < 0) return 0;
  if (std::isinf(recorded)) return recorded;
  // A hair short of halfway, to allow for the rounding of the addition above.
  return std::bit_cast<double>(std::bit_cast<Bits>(recorded + kErrorOffset) + kHalfErrorStep - 4) -
         kErrorOffset;
}

}  // namespace clgauge
