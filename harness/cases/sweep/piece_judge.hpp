// Tells the device's screen what a rule means for a piece, and turns its reports into tallies.
#pragma once

#include "harness/judge/tally.hpp"
#include "reference/screen/piece.hpp"

namespace clgauge {

// The inputs of a piece.
struct PiecePlace {
  std::uint64_t first_index;
  double first_input;  // both NaN if they are samples
  double last_input;
};

// As kernels/cl/screen.cl reads it.
struct PieceSieve {
  std::array<double, Piece::kTerms> coefficients;
  double margin;
  // A result is clearly permitted within either of these,
  double near_ulps = 0;
  double near_distance = 0;
  // and clearly broken beyond this fraction of the truth plus this distance.
  double far_fraction = 0;
  double far_distance = kInfinity;
  std::uint32_t shape;
  std::uint32_t first_turn = 0;
  std::uint32_t forbidden;  // a result that is never clearly permitted
  std::uint32_t pole_mask;
  std::uint32_t pole_phase;
  std::uint32_t padding = 0;
};

using CountsBySymptom = std::array<std::uint32_t, kSymptomCount>;

// What holds for all results of a piece.
struct PieceReport {
  bool near = false;  // but for those that are `familiar` failures
  bool far = false;
  bool same = false;
  bool nan = false;
  std::uint32_t first_result = 0;
  CountsBySymptom familiar{};
};

// Whether the rule covers the piece's inputs; nothing if it may cover only some. `first_result` is
// the piece of the call's first result.
std::optional<bool> covers(const Rule& rule, const Piece& first_result, const PiecePlace& place);

PieceSieve sieve_for(const Rule& rule, const Piece& piece, const PiecePlace& place);

// What all results of a piece have in common, but for those that are `familiar` failures.
struct PieceVerdict {
  bool broken = false;
  Symptom symptom = Symptom::Value;
  std::uint32_t first_result = 0;
  CountsBySymptom familiar{};

  [[nodiscard]] bool has_failures() const { return broken || familiar != CountsBySymptom{}; }
};

// Judges the pieces of one result of one case, none of which may displace a worst case `so_far`.
class PieceJudge {
 public:
  PieceJudge(const Rule& rule, const Tally& so_far, std::uint64_t first_index);

  [[nodiscard]] const QuietErrors& quiet() const { return quiet_; }
  [[nodiscard]] const FamiliarFailures& familiar() const { return familiar_; }
  // Nothing if the host must look at the results.
  std::optional<PieceVerdict> verdict(const Piece& piece, const PiecePlace& place,
                                      const PieceReport& report);

 private:
  std::optional<PieceVerdict> verdict_on_report(const Piece& piece, const PiecePlace& place,
                                                const PieceReport& report);
  [[nodiscard]] std::optional<PieceVerdict> verdict_on_alike(const Piece& piece, const Call& call,
                                                             std::uint32_t result) const;

  const Rule& rule_;
  QuietErrors quiet_;
  FamiliarFailures familiar_;

  // Long runs of flat pieces differ in nothing that bears on the verdict.
  std::optional<std::array<Bits, 4>> last_question_;
  std::optional<PieceVerdict> last_answer_;
};

// Counts a piece, given a verdict for each result.
void add_piece(Tally& tally, const Rules& rules, const PiecePlace& place,
               std::span<const PieceVerdict> verdicts);

}  // namespace clgauge
