#include "harness/cases/sweep/piece_judge.hpp"

#include "harness/inputs/sampler.hpp"

namespace clgauge {
namespace {

// Well above what rounding a truth to a double can add to an error.
constexpr UlpError kSlack = 0x1p-25;
constexpr std::uint32_t kSomeNan = 0x7fc00000;

Extent extent_of(const PiecePlace& place) {
  Extent extent;
  extent.include(place.first_input);
  extent.include(place.last_input);
  return extent;
}

// Of a piece, which never has inputs on both sides of zero.
std::optional<bool> lies_within(const Interval& range, double low, double high) {
  if (range.low <= low && high <= range.high) return true;
  if (high < range.low || low > range.high) return false;
  return std::nullopt;
}

bool truth_is_nan(const Piece& piece) { return std::isnan(piece.first_truth); }

void set_limits(const Rule& rule, const Piece& piece, const Extent& inputs, PieceSieve& sieve) {
  const Relaxed relaxed = rule.relaxed != nullptr ? *rule.relaxed : Relaxed{};
  const std::optional<bool> absolute =
      relaxed.absolute == 0 ? false
                            : lies_within(relaxed.absolute_on, inputs.lowest, inputs.highest);
  if (!absolute) return;
  double ulps = rule.bound.kind == Bound::Kind::None ? kInfinity : rule.bound.ulps;
  if (rule.rounds_once() || piece.prescribed) {
    ulps = 0.5;
    sieve.forbidden =
        static_cast<std::uint32_t>(kFloat.encode(std::copysign(0, -piece.first_truth)));
  }

  if (rule.may_round_to_nearest && *absolute) sieve.near_distance = relaxed.absolute;
  if (rule.may_round_to_nearest && !*absolute)
    sieve.near_ulps = ulps + relaxed.growth(inputs.least_magnitude);

  if (has_excuses(rule) || piece.prescribed || ulps == kInfinity || !piece.subnormal_truth ||
      (rule.flushes && inputs.least_magnitude < kFloat.min_normal))
    return;
  // One more, for rounding.
  const double most_ulps = ulps + relaxed.growth(inputs.greatest_magnitude) + 1;
  sieve.far_fraction = most_ulps * std::numeric_limits<float>::epsilon();
  sieve.far_distance = most_ulps * kFloat.min_subnormal + (*absolute ? relaxed.absolute : 0) +
                       (rule.flushes ? kFloat.min_normal : 0) +
                       (rule.disputes_subnormals() ? kFloat.min_normal : 0);
}

// Whether a result that is far from the truth is a violation, whatever the arguments.
bool is_strict(const Rule& rule) {
  return rule.binds() && !has_excuses(rule) && !rule.flushes && !rule.ignores_zero_sign;
}

}  // namespace

std::optional<bool> covers(const Rule& rule, const Piece& first_result, const PiecePlace& place) {
  if (rule.assumes_finite && first_result.finite != true) return first_result.finite;
  const Extent inputs = extent_of(place);
  if (rule.magnitudes == Interval{0, kInfinity}) return true;
  if (inputs.has_nan) return std::nullopt;
  return lies_within(rule.magnitudes, inputs.least_magnitude, inputs.greatest_magnitude);
}

PieceSieve sieve_for(const Rule& rule, const Piece& piece, const PiecePlace& place) {
  PieceSieve sieve{.coefficients = piece.coefficients,
                   .margin = piece.margin,
                   .shape = static_cast<std::uint32_t>(piece.shape),
                   .forbidden = kSomeNan,
                   .pole_mask = piece.pole_mask,
                   .pole_phase = piece.pole_phase};
  if (piece.shape == Piece::Form::Unfitted || &rule.result_format() != &kFloat) return sieve;
  if (!truth_is_nan(piece)) {
    set_limits(rule, piece, extent_of(place), sieve);
  } else if (!rule.flushes || !kFloat.is_subnormal(place.first_input)) {
    // With these, every number is far and none is near.
    sieve.margin = sieve.near_ulps = sieve.near_distance = -kInfinity;
    sieve.far_fraction = sieve.far_distance = 1;
  }
  return sieve;
}

PieceJudge::PieceJudge(const Rule& rule, const Tally& so_far, std::uint64_t first_index)
    : rule_(rule),
      quiet_(so_far.records.quiet_errors(rule, first_index)),
      familiar_(is_strict(rule) ? so_far.failures.familiar(first_index) : FamiliarFailures{}) {}

std::optional<PieceVerdict> PieceJudge::verdict(const Piece& piece, const PiecePlace& place,
                                                const PieceReport& report) {
  const std::optional<PieceVerdict> found = verdict_on_report(piece, place, report);
  // Failures are counted by zone.
  if (found && found->broken && zone_of(place.first_input) != zone_of(place.last_input))
    return std::nullopt;
  return found;
}

std::optional<PieceVerdict> PieceJudge::verdict_on_report(const Piece& piece,
                                                          const PiecePlace& place,
                                                          const PieceReport& report) {
  if (piece.shape == Piece::Form::Unfitted) return std::nullopt;
  if (report.near) return PieceVerdict{.familiar = report.familiar};
  if (piece.shape == Piece::Form::Poles || piece.shape == Piece::Form::Power) return std::nullopt;
  const Call call{&kFloat, {place.first_input, Call::kUnused, Call::kUnused}};
  const bool nan = report.nan && &rule_.result_format() == &kFloat;
  if (report.far && !truth_is_nan(piece)) {
    const bool subnormal = piece.subnormal_truth == true || kFloat.is_subnormal(call.x());
    return PieceVerdict{true, subnormal ? Symptom::Subnormal : Symptom::Value, report.first_result};
  }
  if (!nan && !report.far && !report.same) return std::nullopt;

  // The binade, and whether a NaN signals.
  const std::array question{
      std::bit_cast<Bits>(call.x()) >> 51U, std::bit_cast<Bits>(piece.first_truth),
      nan ? kSomeNan : Bits{report.first_result}, piece.prescribed ? Bits{1} : Bits{0}};
  if (last_question_ != question) last_answer_ = verdict_on_alike(piece, call, report.first_result);
  last_question_ = question;
  if (!last_answer_) return std::nullopt;
  return PieceVerdict{last_answer_->broken, last_answer_->symptom, report.first_result};
}

// The first result stands for all: they are the same and so are their truths, or only one side has
// NaNs.
std::optional<PieceVerdict> PieceJudge::verdict_on_alike(const Piece& piece, const Call& call,
                                                         std::uint32_t result) const {
  const double got = rule_.result_format().decode(result);
  const Interval truths = piece.shape == Piece::Form::Flat
                              ? piece.truths
                              : Interval{piece.first_truth, piece.first_truth};
  const bool is_nearest =
      truth_is_nan(piece) ? std::isnan(got) : got == kFloat.round(piece.first_truth);
  if ((rule_.varies_by_input() || rule_.plain != nullptr) && !is_nearest) return std::nullopt;
  const std::optional<Verdict> verdict = judge_within(rule_, call, got, truths, kSlack);
  if (!verdict) return std::nullopt;
  if (verdict->outcome == Outcome::Permitted && verdict->error < quiet_.permitted)
    return PieceVerdict{};
  const bool is_quiet =
      std::isinf(verdict->error) ? quiet_.nan_mismatch : verdict->error < quiet_.broken;
  if (verdict->outcome != Outcome::Broken || !is_quiet) return std::nullopt;
  return PieceVerdict{true, symptom_of(rule_, call, got, piece.first_truth)};
}

void add_piece(Tally& tally, const Rules& rules, const PiecePlace& place,
               std::span<const PieceVerdict> verdicts) {
  bool failed = false;
  bool beyond_bound = false;
  for (std::size_t result = 0; result < verdicts.size(); ++result) {
    const PieceVerdict& verdict = verdicts[result];
    for (std::size_t i = 0; i < kSymptomCount; ++i) {
      tally.failures.add_familiar(static_cast<Symptom>(i), verdict.familiar[i]);
      tally.failed += verdict.familiar[i];
    }
    (rules[result].binds() ? failed : beyond_bound) |= verdict.broken;
    if (!verdict.broken || !rules[result].binds()) continue;
    tally.failures.add_count(verdict.symptom, kPieceSize,
                             {place.first_index, result, verdict.first_result});
    tally.failures.add_places(kAllLaneGroupPositions, {extent_of(place)});
    tally.map.add(result, verdict.symptom, std::array{place.first_input}, std::nullopt, kPieceSize);
  }
  tally.checked += kPieceSize;
  if (failed) tally.failed += kPieceSize;
  if (beyond_bound) tally.beyond_bound += kPieceSize;
}

}  // namespace clgauge
