// A function is sampled at the corners of its arguments' box, cut wherever it may turn or end.
// Between those samples its row gives its Shape.
#include "reference/evaluator/function_range.hpp"

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <climits>

#include "reference/derived.hpp"
#include "reference/verdict.hpp"

namespace clgauge::evaluator {
namespace {

using Samples = boost::container::static_vector<double, 9>;

Samples samples_of(const Floats& range, Shape shape, const Format& type) {
  constexpr double kGammaMinimum = 1.4616321449683623;
  Samples samples;
  if (range.nan) samples.push_back(kNan);
  if (!range.has_numbers()) return samples;
  samples.push_back(range.low);
  if (range.low == range.high && std::signbit(range.low) == std::signbit(range.high))
    return samples;
  samples.push_back(range.high);
  if (shape == Shape::Wave || shape == Shape::Tangent) return samples;
  for (const double cut : {-1.0, -type.min_subnormal, -0.0, 0.0, type.min_subnormal,
                           shape == Shape::Gamma ? kGammaMinimum : 1.0}) {
    if (range.contains(cut)) samples.push_back(cut);
  }
  return samples;
}

class Enclosure {
 public:
  Enclosure(const Rule& rule, const std::array<Floats, kMaxArity>& arguments, Truths truths)
      : rule_(rule),
        truths_(truths),
        function_(*rule.function),
        format_(rule.result_format()),
        arguments_(arguments),
        shape_(function_.shape) {}

  FunctionRange enclose() && {
    std::array<Samples, kMaxArity> samples{{{Call::kUnused}, {Call::kUnused}, {Call::kUnused}}};
    for (std::size_t i = 0; i < function_.arity(); ++i)
      samples[i] = samples_of(arguments_[i], shape_, *rule_.type);
    for (const double x : samples[0]) {
      for (const double y : samples[1]) {
        for (const double z : samples[2]) take({rule_.type, {x, y, z}});
      }
    }
    const bool is_box = samples[0].size() * samples[1].size() * samples[2].size() > 1;
    if (is_box && !fill_between_samples()) found_.range = Floats::anything();
    if (is_box && tolerance_ > 0) include_within(found_.truth, tolerance_);
    if (!is_ever_defined_) found_.marks |= has_result_ ? kCustomary : kBreach;
    return found_;
  }

 private:
  [[nodiscard]] Outcome outcome(const Call& call, double got, Real truth) const {
    return judge(rule_, call, got, truth).outcome;
  }

  void note_domain(const Call& call, Real truth) {
    const bool has_nan =
        std::ranges::any_of(call.arguments, [](double v) { return std::isnan(v); });

    const bool is_outside = !function_.is_defined_at(call) ||
                            std::fabs(call.x()) > function_.largest_argument ||
                            (function_.is_undefined_below_zero && call.x() < 0) ||
                            (function_.family == Family::Native && std::isnan(truth) && !has_nan);
    // A minimum that starts from infinity, or an extrapolation, follows the formula everywhere.
    const bool is_customary = !has_nan && function_.is_customary_outside_domain;
    if (is_outside && !is_customary) found_.marks |= kUndefined;
    has_result_ |= !is_outside || is_customary;
    is_ever_defined_ |= !is_outside;
  }

  void take(const Call& call) {
    const Real truth =
        truths_ == Truths::Mpfr ? function_.truth(call) : decisive_truth(function_, call);
    note_domain(call, truth);
    const double nearest = format_.round(truth);
    const bool has_bound = rule_.bound.kind != Bound::Kind::None || function_.is_prescribed(call);
    const bool covered = has_bound && outcome(call, nearest, truth) != Outcome::Unchecked;
    found_.promised &= covered && rule_.binds();
    if (function_.special != nullptr && covered) take_special_results(call, truth);
    if (!covered && std::ranges::any_of(call.arguments, [](double v) { return std::isnan(v); }))
      found_.range = Floats::anything();
    if (std::isnan(truth)) return found_.range.include(kNan);
    note_shape(call, truth);
    found_.truth = hull(found_.truth, {truth, truth});
    const Interval permitted = covered ? permitted_results(rule_, call, truth) : kEverything;
    const bool is_bounded =
        permitted.bounded() || (covered && (permitted.low > 0 || permitted.high < 0));
    if (is_bounded) take_permitted(call, truth, permitted);
    found_.promised &= is_bounded;
    const bool is_basic = rule_.rounds_once() || function_.family == Family::Division;
    if (!is_bounded || (!rule_.binds() && !is_basic)) take_yardstick(call, truth);
  }

  void take_permitted(const Call& call, Real truth, const Interval& permitted) {
    for (const Real end : {permitted.low, permitted.high}) {
      if (end != 0 || format_.is_integer()) found_.range.include(static_cast<double>(end));
    }
    if (permitted.low < format_.min_normal && permitted.high > -format_.min_normal)
      take_if_permitted(call, truth, {-0.0, 0.0});
    if (rule_.rounds_once() || !permitted.bounded() || rule_.bound.kind == Bound::Kind::None)
      return;
    tolerance_ = std::max({tolerance_, truth - permitted.low, permitted.high - truth,
                           rule_.tolerance(call.x(), truth)});
  }

  void take_if_permitted(const Call& call, Real truth, std::initializer_list<double> candidates) {
    for (const double candidate : candidates) {
      if (outcome(call, candidate, truth) == Outcome::Permitted) found_.range.include(candidate);
    }
  }

  void take_special_results(const Call& call, Real truth) {
    if (&format_ != &kInt)
      return take_if_permitted(call, truth,
                               {-0.0, 0.0, kInfinity, format_.min_normal, -format_.min_normal});
    // The last is a quotient of remquo's with more than its seven bits.
    const auto value = static_cast<double>(truth);
    take_if_permitted(call, truth,
                      {INT_MIN, -INT_MAX, INT_MAX, value + 0x7fffff80, value - 0x7fffff80});
  }

  void take_yardstick(const Call& call, Real truth) {
    if (std::isinf(truth)) return found_.range.include(static_cast<double>(truth));
    Real tolerance = std::max<Real>(yardstick(format_) * std::fabs(truth), format_.min_normal);
    if (function_.relaxed && function_.relaxed->absolute != 0)
      tolerance = std::max<Real>(tolerance, yardstick(format_) / 2);
    // Hardware reduces the argument in its own precision.
    const Real slope = shape_ == Shape::Tangent ? 1 + truth * truth : 1;
    if (shape_ == Shape::Wave || shape_ == Shape::Tangent)
      tolerance += 2 * slope * frequency() * format_.ulp(call.x());
    // It divides by a cosine that has an absolute error, and so may be 0 or of the other sign.
    if (shape_ == Shape::Tangent) tolerance += slope * yardstick(format_) / 2;
    if (shape_ == Shape::Tangent && std::fabs(truth) > 1 && 2 * tolerance > std::fabs(truth))
      tolerance = kInfinity;
    if (function_.formula_error != nullptr)
      tolerance += yardstick(format_) * (std::fabs(call.x()) + std::fabs(call.y()));
    tolerance_ = std::max(tolerance_, tolerance);
    include_within({truth, truth}, tolerance);
  }

  void include_within(const Interval& truth, Real tolerance) {
    if (truth.low > truth.high) return;
    for (const double end : {format_.round(truth.low - tolerance, Rounding::Down),
                             format_.round(truth.high + tolerance, Rounding::Up)}) {
      found_.range.include(end);
      if (end == 0) found_.range.include(-end);
    }
  }

  [[nodiscard]] Real frequency() const {
    return function_.periodic_in_pi ? 1 : std::numbers::pi_v<Real>;
  }

  // Notices a pole or a jump between the samples, which come in order of x.
  void note_shape(const Call& call, Real truth) {
    Real piece = 0;
    if (shape_ == Shape::Remainder || shape_ == Shape::Modulus)
      piece = std::rint((call.x() - truth) / call.y());
    if (shape_ == Shape::Sawtooth) piece = function_.results().back()->truth(call);
    if (shape_ == Shape::Tangent) jumps_ |= piece_.has_value() && truth < found_.truth.high;
    jumps_ |= piece_.value_or(piece) != piece || std::fabs(piece) > 0x1p50;
    piece_ = piece;
  }

  void include_magnitudes_up_to(double largest, bool negative) {
    found_.truth = hull(found_.truth, {negative ? -largest : 0, largest});
    include_within(found_.truth, 0);
  }

  // False if nothing is known of the values there.
  bool fill_between_samples() {
    const Floats& x = arguments_[0];
    const Real width = x.has_numbers() ? (Real{x.high} - x.low) * frequency() : 0;
    switch (shape_) {
      case Shape::Wave: {
        if (!std::isfinite(width)) return false;
        const Real bulge = width * width / 8;
        found_.truth = {std::max<Real>(found_.truth.low - bulge, -1),
                        std::min<Real>(found_.truth.high + bulge, 1)};
        // An ulp is larger at a crest than at the samples.
        tolerance_ = std::max(
            tolerance_, rule_.tolerance(x.low, std::max(-found_.truth.low, found_.truth.high)));
        return true;
      }
      case Shape::Tangent: return width < 1 && !jumps_;
      case Shape::Gamma: return x.low > 0;
      case Shape::Power: return x.low >= 0 || arguments_[1].is_point();
      case Shape::Sawtooth:
        if (jumps_) include_magnitudes_up_to(1, x.low < 0);
        return true;
      case Shape::Remainder:
      case Shape::Modulus:
        if (jumps_)
          include_magnitudes_up_to(arguments_[1].magnitude(),
                                   x.low < 0 || shape_ == Shape::Remainder);
        return x.is_finite() && !arguments_[1].contains(0.0) && !arguments_[1].contains(-0.0);
      case Shape::Neighbour:
      case Shape::EitherArgument: return include_neighbours_of_arguments();
      case Shape::Unknown: return false;
      case Shape::Monotonic: break;
    }
    return true;
  }

  // Such a function returns one of its arguments, or a neighbour of the first.
  bool include_neighbours_of_arguments() {
    const Floats& x = arguments_[0];
    if (x.has_numbers())
      include_within({x.low, x.high},
                     std::max(2 * format_.ulp(x.magnitude()), Real{format_.min_normal}));
    if (shape_ == Shape::EitherArgument) found_.range.include(arguments_[1]);
    return true;
  }

  const Rule& rule_;
  Truths truths_;
  const Function& function_;
  const Format& format_;
  const std::array<Floats, kMaxArity>& arguments_;
  Shape shape_;
  FunctionRange found_;
  Real tolerance_ = 0;  // the largest at any sample
  std::optional<Real> piece_;
  bool jumps_ = false;
  // At some sample.
  bool is_ever_defined_ = false;
  bool has_result_ = false;
};

}  // namespace

FunctionRange function_range(const Rule& rule, const std::array<Floats, kMaxArity>& arguments,
                             Truths truths) {
  return Enclosure(rule, arguments, truths).enclose();
}

void allow_flushing(Floats& range, const Interval& exact, const Rule& rule) {
  const double normal = rule.type->min_normal;
  if (!(exact.low < normal && exact.high > -normal)) return;
  const bool flushed = rule.flushes && (exact.low != 0 || exact.high != 0);
  const bool has_zero = range.low <= 0 && range.high >= 0;
  if (flushed || (has_zero && (rule.ignores_zero_sign || rule.zero_may_be_positive)))
    range.include(0.0);
  if (flushed || (has_zero && rule.ignores_zero_sign)) range.include(-0.0);
}

double yardstick(const Format& format) {
  if (&format == &kDouble) return 0x1p-20;
  return &format == &kHalf ? 0x1p-7 : 0x1p-10;
}

}  // namespace clgauge::evaluator
