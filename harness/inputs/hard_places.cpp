#include "harness/inputs/hard_places.hpp"

#include <algorithm>
#include <numeric>

#include "harness/inputs/pi_multiples.hpp"

namespace clgauge {
namespace {

enum class Regime : std::uint8_t { Nan, Infinite, Zero, Subnormal, One, SameAsX, Normal };

std::int64_t last_finite_ordinal(const Format& format) {
  return format.ordinal(format.encode(format.max_finite));
}

class Survey {
 public:
  Survey(const Function& function, const Format& type) : function_(function), type_(type) {}

  void add_around(Operands operands, std::size_t position, int reach) {
    const Bits centre = operands[position];
    for (int steps = -reach; steps <= reach; ++steps) {
      operands[position] = neighbour(function_.operand_format(position, type_), centre, steps);
      places_.points.push_back(operands);
    }
  }

  // Walks one argument over all its finite values, bisecting wherever the regime changes.
  void scan(const Operands& fixed, std::size_t position, std::int64_t cells) {
    constexpr int kMostChangesPerCell = 4;
    const std::int64_t last = last_finite_ordinal(function_.operand_format(position, type_));
    Region region{fixed, position, -last - 1, last};
    std::int64_t from = region.first_ordinal;
    Regime regime = regime_at(region, from);
    for (std::int64_t cell = 1 - cells; cell <= cells; ++cell) {
      const std::int64_t to = cell == cells ? last : last / cells * cell;
      const Regime regime_at_end = regime_at(region, to);
      for (int changes = 0; regime != regime_at_end && changes < kMostChangesPerCell; ++changes) {
        from = first_change(region, regime, from, to);
        add_around(operands_at(region, from), position, 3);
        keep(region, regime, from - 1);
        region.first_ordinal = from;
        regime = regime_at(region, from);
      }
      from = to;
      regime = regime_at_end;
    }
    keep(region, regime, last);
  }

  HardPlaces take() { return std::move(places_); }

 private:
  [[nodiscard]] Operands operands_at(const Region& region, std::int64_t ordinal) const {
    Operands operands = region.fixed;
    operands[region.position] =
        function_.operand_format(region.position, type_).at_ordinal(ordinal);
    return operands;
  }

  [[nodiscard]] Regime regime_at(const Region& region, std::int64_t ordinal) const {
    const Call call = function_.call(operands_at(region, ordinal), type_);
    const double result = type_.round(function_.truth(call));
    if (!std::isfinite(result)) return std::isnan(result) ? Regime::Nan : Regime::Infinite;
    if (result == 0) return Regime::Zero;
    if (type_.is_subnormal(result)) return Regime::Subnormal;
    if (std::fabs(result) == 1) return Regime::One;
    return result == call.x() ? Regime::SameAsX : Regime::Normal;
  }

  [[nodiscard]] std::int64_t first_change(const Region& region, Regime regime, std::int64_t same,
                                          std::int64_t different) const {
    while (same + 1 != different) {
      const std::int64_t middle = std::midpoint(same, different);
      (regime_at(region, middle) == regime ? same : different) = middle;
    }
    return different;
  }

  void keep(Region region, Regime regime, std::int64_t last_ordinal) {
    constexpr std::int64_t kNarrowest = 16;  // the points around its ends cover a narrower one
    region.last_ordinal = last_ordinal;
    if ((regime == Regime::Normal || regime == Regime::Subnormal) &&
        region.first_ordinal <= last_ordinal - kNarrowest) {
      places_.regions.push_back(region);
    }
  }

  const Function& function_;
  const Format& type_;
  HardPlaces places_;
};

void survey_one_argument(Survey& survey, const Function& function, const Format& type) {
  // Far enough for tgamma's poles, which matter until double underflows near -184.
  constexpr int kQuarters = 4 * 192;
  survey.scan({}, 0, 64);
  std::vector<Real> magnitudes;
  for (int quarters = 1; quarters <= kQuarters; quarters += quarters < 32 ? 1 : 2) {
    magnitudes.push_back(Real{0.25} * quarters);
  }
  for (int exponent = std::max(type.min_exponent, -130);
       exponent <= std::min(type.max_exponent, 130); ++exponent) {
    const Real power = std::ldexp(Real{1}, exponent);
    magnitudes.push_back(power);
    if (exponent > 7 && exponent < type.precision) {
      magnitudes.insert(magnitudes.end(), {power + 0.5, power + 1, power + 1.5});
    }
  }
  if (function.periodic_in_pi)
    std::ranges::copy(near_multiples_of_half_pi(type), std::back_inserter(magnitudes));
  for (const Real magnitude : magnitudes) {
    survey.add_around({type.encode(magnitude)}, 0, 1);
    survey.add_around({type.encode(-magnitude)}, 0, 1);
  }
}

// What the other arguments hold while one is scanned.
std::vector<Real> anchors(const Format& format, const Format& type) {
  if (&format == &kInt) {
    const Real range = type.max_exponent;
    return {2, 3, -2, -3, 7, 30, range, -range - 4};
  }
  const Real near_one = std::sqrt(type.ulp(1));
  return {0.3L,
          1.7L,
          -2.9L,
          11.3L,
          1 + near_one,
          1 - near_one,
          type.min_normal * 1.7L,
          type.min_normal * 0.011L,
          type.max_finite * 0.7L};
}

void survey_several_arguments(Survey& survey, const Function& function, const Format& type) {
  for (std::size_t position = 0; position < 2; ++position) {
    const Format& other = function.operand_format(1 - position, type);
    for (const Real anchor : anchors(other, type)) {
      Operands fixed{};
      fixed[1 - position] = other.encode(anchor);
      if (function.arity() == 3)
        fixed[2] = type.encode(position == 0 ? type.min_normal * -0.3L : anchor);
      survey.scan(fixed, position, 8);
    }
  }
}

}  // namespace

HardPlaces find_hard_places(const Function& function, const Format& type) {
  Survey survey(function, type);
  (function.arity() == 1 ? survey_one_argument : survey_several_arguments)(survey, function, type);
  return survey.take();
}

Bits neighbour(const Format& format, Bits bits, std::int64_t steps) {
  const std::int64_t last = last_finite_ordinal(format);
  const __int128_t ordinal = __int128_t{format.ordinal(bits)} + steps;
  return format.at_ordinal(
      static_cast<std::int64_t>(std::clamp<__int128_t>(ordinal, -last - 1, last)));
}

}  // namespace clgauge
