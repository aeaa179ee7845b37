#include "reference/screen/piece.hpp"

#include <algorithm>
#include <numbers>

namespace clgauge {
namespace {

using Form = Piece::Form;
constexpr std::size_t kTerms = Piece::kTerms;
// Every pole, step, zero and prescribed result of a built-in lies at a multiple of one half, and
// their pattern repeats after four. A polynomial could pass over one unawares, so they are tried.
constexpr std::size_t kLandmarks = 4;

// Beyond these, a truth counts as it would at them.
constexpr double kSaturated = 0x1p129;
constexpr double kVanished = 0x1p-179;
// Results on both sides of this need different rules.
constexpr double kNearOverflow = 0x1.fp127;
// A wider margin would leave too much in doubt, and tells of a pole nearby.
constexpr double kWidestMargin = 0x1p-27;

float float_at(std::int64_t ordinal) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(kFloat.at_ordinal(ordinal)));
}

bool is_one_binade(std::int64_t first, std::int64_t last) {
  return first >> kFloatFractionBits == last >> kFloatFractionBits;
}

Call call_at(std::int64_t ordinal) {
  return {&kFloat, {kFloat.decode(kFloat.at_ordinal(ordinal)), Call::kUnused, Call::kUnused}};
}

// All quiet or all signalling, so that one truth serves for all.
bool holds_like_nans(std::int64_t first, std::int64_t last) {
  return std::isnan(float_at(first)) && std::isnan(float_at(last)) &&
         first >> (kFloatFractionBits - 1) == last >> (kFloatFractionBits - 1);
}

double gap_in(unsigned exponent_field) {
  return std::ldexp(kFloat.min_subnormal, static_cast<int>(std::max(exponent_field, 1U)) - 1);
}

void load_floats(Screen& screen, const std::array<float, kTileSize>& inputs) {
  screen.load({reinterpret_cast<const std::byte*>(inputs.data())});
}

template <class Range, class Predicate>
std::optional<bool> if_unanimous(const Range& range, Predicate holds) {
  const auto count = static_cast<std::size_t>(std::ranges::count_if(range, holds));
  if (count == 0 || count == range.size()) return count != 0;
  return std::nullopt;
}

}  // namespace

struct PieceFitter::Points {
  std::array<std::uint32_t, kPoints> offsets;
  std::array<float, kPoints> inputs{};
  std::array<double, kPoints> truths{};
};

// The nodes are Chebyshev's, and the error of a fit peaks at the ends and between them.
PieceFitter::PieceFitter(const Function& result, std::uint32_t span)
    : function_(result), span_(span), screen_(make_screen(result, kFloat)) {
  if (result.periodic_in_pi) {
    cosine_ = make_screen(*find_function("cos"), kFloat);
    sine_ = make_screen(*find_function("sin"), kFloat);
  }
  constexpr std::array kTwelfths{1, 3, 5, 7, 9, 11, 0, 2, 4, 8, 10, 12};
  for (std::size_t i = 0; i < kTwelfths.size(); ++i) {
    offsets_[i] = static_cast<std::uint32_t>(
        std::lround((1 - std::cos(kTwelfths[i] * std::numbers::pi / 12)) * span / 2));
  }
  for (std::size_t node = 0; node < kTerms; ++node) {
    std::array<Real, kTerms> product{1};
    for (std::size_t other = 0; other < kTerms; ++other) {
      if (other == node) continue;
      const Real root = offsets_[other] - span / Real{2};
      for (std::size_t power = kTerms; power-- > 0;) {
        product[power] = ((power > 0 ? product[power - 1] : 0) - root * product[power]) /
                         (Real{1} * offsets_[node] - offsets_[other]);
      }
    }
    std::ranges::copy(product, basis_[node].begin());
  }
}

PieceFitter::Points PieceFitter::points_of(std::int64_t first_ordinal) const {
  Points points{offsets_};
  const double first = float_at(first_ordinal);
  const double gap = float_at(first_ordinal + 1) - first;
  const double step = std::max(0.5, gap);
  const double first_landmark = std::ceil(first / step) * step;
  for (std::size_t i = 0; i < kLandmarks; ++i) {
    const double offset = (first_landmark + static_cast<double>(i) * step - first) / gap;
    points.offsets[kPoints - 1 - i] =
        offset <= span_ ? static_cast<std::uint32_t>(offset) : span_ / 2;
  }
  for (std::size_t i = 0; i < kPoints; ++i)
    points.inputs[i] = float_at(first_ordinal + points.offsets[i]);
  return points;
}

std::vector<Piece> PieceFitter::fit(std::span<const std::int64_t> first_ordinals) {
  constexpr std::size_t kPiecesPerTile = kTileSize / kPoints;
  std::vector<Piece> pieces(first_ordinals.size());
  for (std::size_t start = 0; start < pieces.size(); start += kPiecesPerTile) {
    const std::size_t count = std::min(kPiecesPerTile, pieces.size() - start);
    std::array<Points, kPiecesPerTile> points{};
    std::array<float, kTileSize> inputs{};
    inputs.fill(Call::kUnused);
    for (std::size_t i = 0; i < count; ++i) {
      points[i] = points_of(first_ordinals[start + i]);
      std::ranges::copy(points[i].inputs, &inputs[i * kPoints]);
    }
    load_floats(*screen_, inputs);
    const TileMask non_finite = screen_->non_finite();
    for (std::size_t i = 0; i < count; ++i) {
      const std::int64_t first = first_ordinals[start + i];
      std::array<bool, kPoints> finite{};
      bool has_edge = !is_one_binade(first, first + span_);
      for (std::size_t point = 0; point < kPoints; ++point) {
        points[i].truths[point] = static_cast<double>(screen_->approximation(i * kPoints + point));
        finite[point] = !non_finite.test(i * kPoints + point);
        has_edge |= screen_->edges().test(i * kPoints + point);
      }
      if (holds_like_nans(first, first + span_)) {
        points[i].truths.fill(static_cast<double>(function_.truth(call_at(first))));
        has_edge = false;
      }
      if (!has_edge) pieces[start + i] = fit_one(points[i]);
      pieces[start + i].finite = if_unanimous(finite, std::identity());
    }
  }
  if (function_.periodic_in_pi) fit_waves(first_ordinals, pieces);
  return pieces;
}

Piece PieceFitter::fit_one(const Points& points) const {
  const std::optional<bool> prescribed = if_unanimous(points.inputs, [&](float x) {
    return function_.is_prescribed({&kFloat, {x, Call::kUnused, Call::kUnused}});
  });
  if (!prescribed) return {};
  const double first = points.truths[kTerms];
  Piece piece{.first_truth = first, .prescribed = *prescribed};
  piece.subnormal_truth = false;
  const auto all = [&](auto holds) {
    return std::ranges::all_of(points.truths, [&](double truth) {
      return std::signbit(truth) == std::signbit(first) && holds(std::fabs(truth));
    });
  };
  const auto flat = [&](double value, double margin, Interval truths) {
    piece.shape = Form::Flat;
    piece.coefficients[0] = value;
    piece.margin = margin;
    piece.truths = {std::min(truths.low, truths.high), std::max(truths.low, truths.high)};
    return piece;
  };
  if (std::ranges::all_of(points.truths, [](double truth) { return std::isnan(truth); })) {
    piece.shape = Form::Flat;
    piece.truths = {kNan, kNan};
    return piece;
  }
  if (all([](double magnitude) { return magnitude >= kSaturated; }))
    return flat(std::copysign(kSaturated, first), 0, {first, first});
  const bool exact =
      *prescribed || std::isnan(points.inputs[0]) || screen_->margins().relative == 0;
  if (!exact && all([](double magnitude) { return magnitude <= kVanished; }))
    return flat(0, kVanished, {std::copysign(0x1p-1000, first), std::copysign(kVanished, first)});
  if (all([&](double magnitude) { return magnitude == std::fabs(first); }) &&
      (first == 0 ||
       (std::fabs(first) > 2 * kFloat.min_normal && std::fabs(first) < kNearOverflow))) {
    const Real radius = exact ? 0 : 2 * std::fabs(first) * screen_->margins().relative;
    const double rounding = std::fabs(first) * std::numeric_limits<double>::epsilon();
    return flat(first, static_cast<double>(radius) + rounding,
                exact ? Interval{first, first} : Interval{first - radius, first + radius});
  }
  if (*prescribed || function_.signature.result.format == &kInt) return {};
  if (const std::optional<Piece> poles = exact ? std::nullopt : fit_poles(points)) return *poles;
  fit_polynomial(points, piece);
  return piece;
}

// Gamma, far down: it has vanished between its poles, which are at the whole numbers.
std::optional<Piece> PieceFitter::fit_poles(const Points& points) {
  bool has_pole = false;
  for (std::size_t i = 0; i < kPoints; ++i) {
    const bool is_whole = std::trunc(points.inputs[i]) == points.inputs[i];
    if (is_whole ? !std::isnan(points.truths[i]) : !(std::fabs(points.truths[i]) <= kVanished))
      return std::nullopt;
    has_pole |= is_whole;
  }
  if (!has_pole) return std::nullopt;
  const float first = points.inputs[kTerms];
  const double gap = kFloat.ulp(points.inputs[0]);
  return Piece{.shape = Form::Poles,
               .margin = kVanished,
               .pole_mask = static_cast<std::uint32_t>(1 / gap) - 1,
               .pole_phase = static_cast<std::uint32_t>((first - std::floor(first)) / gap)};
}

void PieceFitter::fit_polynomial(const Points& points, Piece& piece) const {
  // Differences are small, so the fit's own rounding is too.
  std::array<double, kTerms>& terms = piece.coefficients;
  for (std::size_t node = 1; node < kTerms; ++node) {
    for (std::size_t power = 0; power < kTerms; ++power)
      terms[power] += basis_[node][power] * (points.truths[node] - points.truths[0]);
  }
  terms[0] += points.truths[0];

  double least = kInfinity;
  double greatest = 0;
  double residual = 0;
  for (std::size_t i = 0; i < kPoints; ++i) {
    const double t = points.offsets[i] - span_ / 2.0;
    double value = 0;
    for (std::size_t power = kTerms; power-- > 0;) value = value * t + terms[power];
    const double magnitude = std::fabs(points.truths[i]);
    if (!(magnitude < kNearOverflow) || magnitude == 0) return;
    least =
        std::min(least, std::signbit(points.truths[i]) == std::signbit(terms[0]) ? magnitude : 0);
    greatest = std::max(greatest, magnitude);
    residual = std::max(residual, std::fabs(value - points.truths[i]));
  }
  // The nodes' errors grow less than threefold between them.
  const auto noise =
      static_cast<double>(screen_->margins().relative) + 2 * std::numeric_limits<double>::epsilon();
  piece.margin = 4 * (residual + noise * greatest);
  if (piece.margin > kWidestMargin * std::max(greatest, kFloat.min_normal)) return;
  piece.shape = Form::Polynomial;
  const double half_least = kFloat.min_subnormal / 2;
  if (least > 2 * kFloat.min_normal || 2 * greatest < half_least) return;
  piece.subnormal_truth.reset();
  if (least > 1.01 * half_least && 1.01 * greatest < kFloat.min_normal)
    piece.subnormal_truth = true;
}

// Far out, neighbouring floats are too far apart for a polynomial, but the angles still add.
void PieceFitter::fit_waves(std::span<const std::int64_t> first_ordinals, std::span<Piece> pieces) {
  for (std::size_t start = 0; start < pieces.size(); start += kTileSize) {
    const std::size_t count = std::min(kTileSize, pieces.size() - start);
    std::array<float, kTileSize> inputs{};
    std::ranges::transform(first_ordinals.subspan(start, count), inputs.begin(), float_at);
    load_floats(*cosine_, inputs);
    load_floats(*sine_, inputs);
    for (std::size_t i = 0; i < count; ++i) {
      const std::int64_t first = first_ordinals[start + i];
      if (!(std::fabs(inputs[i]) >= 2) || !std::isfinite(inputs[i]) ||
          !is_one_binade(first, first + span_))
        continue;
      const auto cosine = static_cast<double>(cosine_->approximation(i));
      const auto sine = static_cast<double>(sine_->approximation(i));
      Piece wave{.shape = Form::Wave,
                 .coefficients = {sine, cosine, cosine, -sine},
                 .margin = 4 * static_cast<double>(sine_->margins().relative),
                 .first_truth = sine,
                 .finite = true,
                 .subnormal_truth = false};
      if (function_.operation == "cos") wave.coefficients = {wave.first_truth = cosine, -sine};
      if (function_.operation == "tan") {
        wave.shape = Form::Tangent;
        wave.first_truth = sine / cosine;
      }
      pieces[start + i] = wave;
    }
  }
}

Turns PieceFitter::turns(unsigned exponent_field) {
  const double gap = gap_in(exponent_field);
  Turns turns;
  while (turns.size() <= span_) {
    std::array<float, kTileSize> angles{};
    for (std::size_t i = 0; i < kTileSize; ++i)
      angles[i] = static_cast<float>(static_cast<double>(turns.size() + i) * gap);
    load_floats(*cosine_, angles);
    load_floats(*sine_, angles);
    for (std::size_t i = 0; i < kTileSize && turns.size() <= span_; ++i) {
      turns.push_back({static_cast<double>(cosine_->approximation(i)),
                       static_cast<double>(sine_->approximation(i))});
    }
  }
  return turns;
}

}  // namespace clgauge
