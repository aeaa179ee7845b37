// A piece must hold the truth of every input in it: compared here with MPFR.
#include "reference/screen/piece.hpp"
#include "harness/inputs/hard_places.hpp"
#include "harness/inputs/random.hpp"
#include "harness/model/case.hpp"
#include "harness/plan/case_names.hpp"
#include "suites/catch.hpp"

namespace clgauge::test {
namespace {

constexpr std::uint32_t kSpan = kPieceSize + 3;

double float_with_ordinal(std::int64_t ordinal) {
  return kFloat.decode(kFloat.at_ordinal(ordinal));
}

// Anywhere, at moderate magnitudes, and across the places where the function is hardest.
std::vector<std::int64_t> starts_of_pieces(const Function& function, Random& random) {
  const HardPlaces hard = find_hard_places(function, kFloat);
  std::vector<std::int64_t> starts;
  const auto add_around = [&](Bits bits) {
    starts.push_back(
        std::clamp<std::int64_t>(kFloat.ordinal(bits) - random.between(-kPieceSize, 3 * kSpan),
                                 INT32_MIN, INT32_MAX - kSpan));
  };
  for (int i = 0; i < 24; ++i) {
    const double sign = random.coin() ? 1 : -1;
    add_around(random.bits() & kFloat.all_bits());
    add_around(kFloat.encode(sign * std::exp2(random.fraction() * 40 - 14)));
    add_around(kFloat.encode(sign * static_cast<double>(random.between(0, 600)) / 2));
    if (!hard.points.empty()) add_around(random.one_of(hard.points)[0]);
  }
  return starts;
}

// Some anywhere, and some at the nearest multiples of one half.
std::vector<std::uint32_t> offsets_to_try(std::int64_t start, Random& random) {
  std::vector<std::uint32_t> offsets;
  for (int i = 0; i < 6; ++i) {
    offsets.push_back(random.between(0, kSpan));
    const double landmark = std::rint(2 * float_with_ordinal(start + offsets.back())) / 2;
    const std::int64_t offset = kFloat.ordinal(kFloat.encode(landmark)) - start;
    if (offset >= 0 && std::cmp_less_equal(offset, kSpan)) offsets.push_back(offset);
  }
  return offsets;
}

bool flat_piece_holds(const Piece& piece, Real truth) {
  if (std::isnan(truth) || std::isnan(piece.first_truth))
    return std::isnan(truth) && std::isnan(piece.first_truth);
  if (piece.first_truth == 0 && piece.margin == 0 && piece.prescribed)
    return truth == 0 && std::signbit(truth) == std::signbit(piece.first_truth);
  const Real held = std::clamp(truth, -2 * kFloat.overflow(), 2 * kFloat.overflow());
  return std::fabs(held - piece.coefficients[0]) <= piece.margin;
}

bool holds(const Piece& piece, std::int64_t start, std::uint32_t offset, Real truth) {
  const auto& c = piece.coefficients;
  if (piece.shape == Piece::Form::Flat) return flat_piece_holds(piece, truth);
  if (piece.shape == Piece::Form::Poles) {
    const bool at_pole = ((offset + piece.pole_phase) & piece.pole_mask) == 0;
    return at_pole ? std::isnan(truth) : std::fabs(truth) <= piece.margin;
  }
  if (piece.shape == Piece::Form::Polynomial) {
    double value = 0;
    for (std::size_t power = c.size(); power-- > 0;)
      value = value * (offset - kSpan / 2.0) + c[power];
    return std::fabs(value - truth) <= piece.margin;
  }
  const double angle = float_with_ordinal(start + offset) - float_with_ordinal(start);
  double value = c[0] * std::cos(angle) + c[1] * std::sin(angle);
  if (piece.shape == Piece::Form::Tangent) value /= c[2] * std::cos(angle) + c[3] * std::sin(angle);
  return std::fabs(value - truth) <= piece.margin * (1 + value * value);
}

void check_pieces_of(const Function& result, Random& random) {
  const std::vector<std::int64_t> starts = starts_of_pieces(result, random);
  const std::vector<Piece> pieces = PieceFitter(result, kSpan).fit(starts);
  CHECK(std::ranges::count(pieces, Piece::Form::Unfitted, &Piece::shape) < 80);
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const Piece& piece = pieces[i];
    if (piece.shape == Piece::Form::Unfitted) continue;
    for (const std::uint32_t offset : offsets_to_try(starts[i], random)) {
      const Call call = result.call({kFloat.at_ordinal(starts[i] + offset)}, kFloat);
      const Real truth = result.truth(call);
      const bool subnormal = is_subnormal_once_rounded(result.result_format(kFloat), truth);
      if (holds(piece, starts[i], offset, truth) &&
          piece.prescribed == result.is_prescribed(call) &&
          piece.subnormal_truth.value_or(subnormal) == subnormal)
        continue;
      FAIL_CHECK(result.name << std::hexfloat << " at " << call.x() << " is " << truth);
    }
  }
}

TEST_CASE("a fitted piece holds the truth, and hides no pole, step or prescribed result") {
  Random random(Catch::rngSeed(), 0);
  for (const Function* function : parse_functions("*")) {
    if (!function->is_screened(kFloat) || function->arity() != 1) continue;
    INFO(function->name);
    for (const Function* result : function->results()) check_pieces_of(*result, random);
  }
}

}  // namespace
}  // namespace clgauge::test
