#include "harness/cases/sweep/chunk_judge.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "reference/formatting.hpp"

namespace clgauge {
namespace {

// Inputs are audited densely at first, so that short sweeps get their share, then sparsely.
constexpr std::uint64_t kDenselyAuditedTiles = 32;
constexpr std::size_t kAuditsPerTile = 2;
constexpr std::uint64_t kPiecesPerAudit = 1024;
// Late in a long sweep, a tile with more failures than this is not worth measuring them.
constexpr std::size_t kMostMeasuredLate = 16;

std::size_t audits_in_tile(std::uint64_t tile) {
  return tile < kDenselyAuditedTiles || is_audited_piece(tile * kTileSize / kPieceSize)
             ? kAuditsPerTile
             : 0;
}

// A bit for each place in a lane group.
std::uint64_t lane_group_positions(const TileMask& mask) {
  constexpr std::size_t kPeriod = TileMask::kWordBits * 3;
  static_assert(kPeriod % kLaneGroup == 0 && kTileSize % kPeriod == 0);
  std::array<std::uint64_t, 3> folded{};
  for (std::size_t w = 0; w < TileMask::kWords; ++w) folded[w % 3] |= mask.words[w];
  const auto [a, b, c] = folded;
  return (a | a >> 48U | b << 16U | b >> 32U | c << 32U | c >> 16U) & kAllLaneGroupPositions;
}

}  // namespace

bool is_audited_piece(std::uint64_t piece) { return scramble(piece) % kPiecesPerAudit == 0; }

// Judges one tile, for any number of outputs.
class ChunkJudge::TileJudge {
 public:
  TileJudge(const ChunkJudge& owner, const Chunk& chunk) : owner_(owner), chunk_(chunk) {}

  void load(std::size_t offset) {
    offset_ = offset;
    operands_ = owner_.inputs_.advanced(chunk_.operands, offset);
    present_ = TileMask::first(std::min(kTileSize, chunk_.count - offset));
    finite_.reset();
    known_ = {};
    for (const auto& screen : owner_.screens_) screen->load(operands_);
  }

  void judge(Judging& judging) {
    const Rules& rules = *judging.rules;
    if (rules[0].assumes_finite && !finite_) finite_ = present_ & ~owner_.screens_[0]->non_finite();
    const TileMask given = rules[0].assumes_finite ? *finite_ : present_;
    Findings all;
    for (std::size_t result = 0; result < rules.size(); ++result) {
      const Findings found =
          judge_result({rules[result], result, *judging.output, judging.tally}, given);
      all.checked |= found.checked;
      all.failed |= found.failed;
      all.beyond_bound |= found.beyond_bound;
    }
    judging.tally.checked += all.checked.count();
    judging.tally.failed += all.failed.count();
    judging.tally.beyond_bound += all.beyond_bound.count();
  }

 private:
  struct Subject {
    const Rule& rule;
    std::size_t result;
    const ResultColumns& output;
    Tally& tally;
  };

  struct Findings {
    TileMask checked;
    TileMask failed;
    TileMask beyond_bound;
  };

  // A result whose error, at most `witness.error`, might be a new worst case.
  struct Contender {
    Witness witness;
    bool fails;
  };

  [[nodiscard]] std::uint64_t first_index() const { return chunk_.first_index + offset_; }
  [[nodiscard]] Screen& screen(const Subject& subject) const {
    return *owner_.screens_[subject.result];
  }

  [[nodiscard]] Call call_at(std::size_t i) const {
    const Inputs& inputs = owner_.inputs_;
    return inputs.function().call(inputs.load(operands_, i), inputs.type());
  }

  [[nodiscard]] Witness witness_at(const Subject& subject, std::size_t i) const {
    const Bits got =
        subject.rule.result_format().load(subject.output.columns[subject.result], offset_ + i);
    return {first_index() + i, subject.result, got};
  }

  [[nodiscard]] double got_at(const Subject& subject, std::size_t i) const {
    return subject.rule.result_format().decode(witness_at(subject, i).got);
  }

  Real truth_at(const Subject& subject, std::size_t i) {
    Real& truth = truths_[subject.result][i];
    if (!known_[subject.result].test(i)) truth = subject.rule.function->truth(call_at(i));
    known_[subject.result].set(i);
    return truth;
  }

  Verdict verdict_by_mpfr(const Subject& subject, std::size_t i) {
    return clgauge::judge(subject.rule, call_at(i), got_at(subject, i), truth_at(subject, i));
  }

  // The outcome is certain; the error is an upper bound.
  Verdict verdict_at(const Subject& subject, std::size_t i) {
    if (screen(subject).edges().test(i)) return verdict_by_mpfr(subject, i);
    const Call call = call_at(i);
    const Interval truth = screen(subject).enclosure(i, subject.rule.function->is_prescribed(call));
    const std::optional<Verdict> verdict = judge_within(subject.rule, call, got_at(subject, i),
                                                        truth, screen(subject).margins().slack);
    return verdict ? *verdict : verdict_by_mpfr(subject, i);
  }

  Findings judge_result(const Subject& subject, const TileMask& given) {
    const std::byte* const results =
        subject.output.columns[subject.result] + offset_ * subject.rule.result_format().bytes;
    const Sifted sifted = screen(subject).sift(
        subject.rule, results, subject.tally.records.quiet_errors(subject.rule, first_index()));
    Findings found{given & ~sifted.unchecked, {}, {}};
    const TileMask unwritten =
        subject.output.unwritten_in_tile(subject.result, offset_ / kTileSize) & found.checked;
    const TileMask written = found.checked & ~unwritten;
    TileMask broken = sifted.broken & written;
    TileMask unchecked;

    contenders_.clear();
    (written & ~sifted.permitted & ~sifted.broken).for_each([&](std::size_t i) {
      const Verdict verdict = verdict_at(subject, i);
      if (verdict.outcome == Outcome::Unchecked) unchecked.set(i);
      if (verdict.outcome == Outcome::Unbounded) found.beyond_bound.set(i);
      if (verdict.outcome == Outcome::Broken) broken.set(i);
      if (verdict.dispute) subject.tally.add_disputed(*verdict.dispute, witness_at(subject, i));
      const Contender contender = contender_at(subject, i, verdict);
      if (displaces(contender, subject.tally)) contenders_.push_back(contender);
    });
    rank_contenders(subject);
    audit(subject, written, broken);

    found.checked &= ~unchecked;
    (subject.rule.binds() ? found.failed : found.beyond_bound) |= broken;
    found.failed |= unwritten;
    if (!found.failed.none()) note_failures(subject, found.failed, unwritten, sifted);
    return found;
  }

  [[nodiscard]] Contender contender_at(const Subject& subject, std::size_t i,
                                       const Verdict& verdict) const {
    Contender contender{witness_at(subject, i),
                        verdict.outcome == Outcome::Broken && subject.rule.binds()};
    contender.witness.error = recorded_error(verdict.error);
    return contender;
  }

  static bool displaces(const Contender& contender, const Tally& tally) {
    return tally.records.are_displaced_by(contender.witness, contender.fails);
  }

  // Most promising first, so that errors which rise along the tile cost one MPFR call, not many.
  void rank_contenders(const Subject& subject) {
    std::ranges::sort(contenders_, [](const Contender& a, const Contender& b) {
      return a.witness.is_worse_than(b.witness);
    });
    for (const Contender& hopeful : contenders_) {
      if (!displaces(hopeful, subject.tally)) continue;
      const std::size_t i = hopeful.witness.index - first_index();
      const Contender real = contender_at(subject, i, verdict_by_mpfr(subject, i));
      if (real.fails != hopeful.fails) throw_audit_error(subject, i);
      subject.tally.records.consider_error(real.witness);
      if (real.fails && real.witness.is_worse_than(subject.tally.records.worst_failure)) {
        subject.tally.records.worst_failure = real.witness;
      }
    }
  }

  void audit(const Subject& subject, const TileMask& written, const TileMask& broken) {
    const std::uint64_t tile = first_index() / kTileSize;
    Random random(0, tile);
    for (std::size_t left = audits_in_tile(tile); left > 0; --left) {
      const auto i = static_cast<std::size_t>(random.between(0, kTileSize - 1));
      if (!written.test(i)) continue;
      const Verdict verdict = verdict_by_mpfr(subject, i);
      if ((verdict.outcome == Outcome::Broken) != broken.test(i) ||
          displaces(contender_at(subject, i, verdict), subject.tally)) {
        throw_audit_error(subject, i);
      }
      ++subject.tally.audited;
    }
  }

  Symptom symptom_at(const Subject& subject, std::size_t i) {
    const Call call = call_at(i);
    const auto given = [&](Real truth) {
      return symptom_of(subject.rule, call, got_at(subject, i), truth);
    };
    const Interval truth = screen(subject).enclosure(i, subject.rule.function->is_prescribed(call));
    const Symptom symptom = given(truth.low);
    const bool is_certain = !screen(subject).edges().test(i) && symptom == given(truth.high);
    return is_certain ? symptom : given(truth_at(subject, i));
  }

  std::array<TileMask, kSymptomCount> sort_by_symptom(const Subject& subject, TileMask rest,
                                                      const TileMask& unwritten,
                                                      const Sifted& sifted) {
    std::array<TileMask, kSymptomCount> sorted{};
    const auto take = [&](Symptom symptom, const TileMask& mask) {
      sorted[std::to_underlying(symptom)] = rest & mask;
      rest &= ~mask;
    };
    take(Symptom::Unwritten, unwritten);
    take(Symptom::Nan, sifted.nan_mismatches);
    take(Symptom::Value, sifted.plain_mismatches);
    rest.for_each(
        [&](std::size_t i) { sorted[std::to_underlying(symptom_at(subject, i))].set(i); });
    return sorted;
  }

  std::optional<int> size_at(const Subject& subject, std::size_t i) {
    const Format& format = subject.rule.result_format();
    const double got = got_at(subject, i);
    if (!screen(subject).edges().test(i)) {
      const Real error = relative_error(format, got, screen(subject).approximation(i));
      const Real doubt = error * 0x1p-16 + screen(subject).margins().slack * 4 /
                                               static_cast<double>(Bits{1} << format.precision);
      const int size = size_of(format, error - doubt);
      if (size == size_of(format, error + doubt)) return size;
    }
    return size_of(format, relative_error(format, got, truth_at(subject, i)));
  }

  // Past the fair sample only consecutive values are mapped, which the device's screen can do too.
  void map_failures(const Subject& subject, Symptom symptom, const TileMask& these,
                    const TileMask& failed, const Extent& xs) {
    const bool is_late = first_index() >= kFullySampledInputs;
    if (is_late && !owner_.inputs_.enumeration()) return;
    const bool measures = has_size(symptom) && (!is_late || failed.count() <= kMostMeasuredLate);
    SymptomMap& map = subject.tally.map;
    const bool only_nans = xs.lowest > xs.highest;
    // Both zeros compare equal, so the extent cannot tell their zones apart.
    if (is_late && !measures &&
        (only_nans ||
         (!xs.has_nan && xs.least_magnitude > 0 && zone_of(xs.lowest) == zone_of(xs.highest)))) {
      return map.add(subject.result, symptom, std::array{only_nans ? kNan : xs.lowest},
                     std::nullopt, these.count());
    }
    these.for_each([&](std::size_t i) {
      const Call call = call_at(i);
      map.add(subject.result, symptom,
              std::span(call.arguments).first(subject.rule.function->arity()),
              measures ? size_at(subject, i) : std::nullopt);
    });
  }

  void note_failures(const Subject& subject, const TileMask& failed, const TileMask& unwritten,
                     const Sifted& sifted) {
    Failures& failures = subject.tally.failures;
    const auto witness_of = [&](std::size_t i) {
      return unwritten.test(i) ? Witness{first_index() + i, subject.result, 0, kInfinity, true}
                               : witness_at(subject, i);
    };
    Extents extents{};
    for (std::size_t i = 0; i < subject.rule.function->arity(); ++i)
      extents[i] = screen(subject).extent(i, failed);
    failures.add_places(lane_group_positions(failed), extents);

    const auto by_symptom = sort_by_symptom(subject, failed, unwritten, sifted);
    for (std::size_t kind = 0; kind < kSymptomCount; ++kind) {
      const TileMask& these = by_symptom[kind];
      if (these.none()) continue;
      failures.add_count(static_cast<Symptom>(kind), these.count(), witness_of(these.lowest()));
      map_failures(subject, static_cast<Symptom>(kind), these, failed, extents[0]);
    }

    if (first_index() < kFullySampledInputs) {
      failed.for_each([&](std::size_t i) { failures.add_to_sample(witness_of(i)); });
    } else if (!(~failed).none()) {
      failures.add_to_sample(witness_of(failed.lowest()));
    }
    Witness& worst = subject.tally.records.worst_failure;
    if (!unwritten.none() && witness_of(unwritten.lowest()).is_worse_than(worst))
      worst = witness_of(unwritten.lowest());
  }

  [[noreturn]] void throw_audit_error(const Subject& subject, std::size_t i) {
    const Call call = call_at(i);
    throw AuditError(
        formatted("the screen and MPFR disagree about {} of {} at ({}): {:.21g} against {:.21g}",
                  subject.rule.function->name, subject.rule.type->name,
                  join(call.arguments | std::views::transform(hex_float), ", "),
                  screen(subject).approximation(i), truth_at(subject, i)));
  }

  const ChunkJudge& owner_;
  const Chunk& chunk_;
  std::size_t offset_ = 0;
  OperandColumns operands_{};
  TileMask present_;
  std::optional<TileMask> finite_;
  std::array<TileMask, kMaxResults> known_{};
  std::array<std::array<Real, kTileSize>, kMaxResults> truths_{};
  std::vector<Contender> contenders_;
};

ChunkJudge::ChunkJudge(const Inputs& inputs, InstructionSet instructions) : inputs_(inputs) {
  for (const Function* result : inputs.function().results()) {
    screens_.push_back(make_screen(*result, inputs.type(), instructions));
  }
}

void ChunkJudge::judge(const Chunk& chunk, const Slice& slice, std::span<Judging> judgings) {
  TileJudge tile(*this, chunk);
  for (std::size_t offset = slice.begin; offset < slice.end; offset += kTileSize) {
    tile.load(offset);
    for (Judging& judging : judgings) tile.judge(judging);
  }
}

void ChunkJudge::copy_finite_inputs(const Chunk& chunk, const Slice& slice,
                                    const WritableColumns& to) {
  const Function& function = inputs_.function();
  for (std::size_t offset = slice.begin; offset < slice.end; offset += kTileSize) {
    const OperandColumns tile = inputs_.advanced(chunk.operands, offset);
    const WritableColumns copy = inputs_.advanced(to, offset);
    for (std::size_t i = 0; i < function.arity(); ++i) {
      std::memcpy(copy[i], tile[i], kTileSize * function.operand_format(i, inputs_.type()).bytes);
    }
    screens_[0]->load(tile);
    screens_[0]->non_finite().for_each([&](std::size_t i) {
      inputs_.store(copy, i, inputs_.stand_in_for(inputs_.load(tile, i)));
    });
  }
}

}  // namespace clgauge
