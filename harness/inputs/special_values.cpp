#include "harness/inputs/special_values.hpp"

#include <algorithm>
#include <climits>
#include <numbers>

#include "harness/base/lists.hpp"
#include "harness/inputs/extended.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kValuesInTriples = 20;

std::vector<Real> floating_magnitudes(const Format& f) {
  const Real all_whole = 1 / f.ulp(1);  // from here on every value is an even integer
  return {0,
          1,
          kInfinity,
          kNan,
          f.max_finite,
          f.min_normal,
          f.min_subnormal,
          0.5,
          1 + f.ulp(1.5),
          3,
          2,
          1 - f.ulp(1),
          0.5 - f.ulp(0.5),
          1.5,
          2.5,
          4,
          10,
          100,
          0.1L,
          0.25,
          std::numbers::pi_v<Real>,
          std::numbers::pi_v<Real> / 2,
          f.min_normal - f.min_subnormal,
          f.min_normal + f.min_subnormal,
          3 * f.min_subnormal,
          f.max_finite / 2,
          extended(std::sqrt(Real{f.max_finite})),
          std::sqrt(Real{f.min_normal}),
          f.ulp(1),
          all_whole,
          all_whole - 1,
          all_whole / 2 - 0.5,
          all_whole / 2 + 1,
          0x1p31,
          0x1p32,
          0x1p63};
}

std::vector<Real> integer_magnitudes(const Format& f) {
  const Real highest = f.max_exponent;
  const Real lowest = f.precision - 1 - f.min_exponent;
  return {0,
          1,
          2,
          3,
          4,
          5,
          10,
          31,
          32,
          static_cast<Real>(f.precision),
          highest - 1,
          highest,
          highest + 1,
          lowest,
          lowest + 1,
          lowest + highest,
          lowest + highest + 1,
          65536,
          0x1p24 + 1,
          INT_MAX - 1,
          INT_MAX,
          0x1p31};
}

// The limits of this and each narrower type, the counts at which shifts wrap, and busy patterns.
std::vector<Bits> special_integers(const Format& format) {
  const Bits top = format.all_bits() / 2 + 1;
  const Bits width = 8 * format.bytes;
  std::vector<Bits> values;
  const auto add = [&](std::initializer_list<Bits> patterns) {
    for (const Bits bits : patterns) add_if_new(values, bits & format.all_bits());
  };
  add({0,
       1,
       ~Bits{0},
       top,
       top - 1,
       2,
       ~Bits{1},
       top + 1,
       top - 2,
       3,
       7,
       10,
       -Bits{10},
       width - 1,
       width,
       width + 1,
       ~Bits{0} / 3,
       ~Bits{0} / 3 * 2,
       top / 2,
       top + top / 2,
       31,
       32,
       33});
  for (const unsigned exponent : {7, 8, 15, 16, 23, 24, 31, 32}) {
    const Bits power = Bits{1} << exponent;
    add({power - 1, power, -power, -power - 1});
  }
  return values;
}

}  // namespace

std::vector<Bits> special_values(const Format& format, const Format& type) {
  const bool is_exponent = &format == &kInt && !type.is_integer();
  if (format.is_integer() && !is_exponent) return special_integers(format);
  std::vector<Bits> values;
  for (const Real magnitude :
       is_exponent ? integer_magnitudes(type) : floating_magnitudes(format)) {
    add_if_new(values, format.encode(magnitude));
    add_if_new(values, format.encode(-magnitude));
  }
  // The first signalling NaN.
  if (!is_exponent) values.push_back(format.encode(kInfinity) + 1);
  return values;
}

std::vector<Real> conversion_edges(const Format& target) {
  const auto [lowest, highest] = target.limits();
  if (target.is_integer()) return {lowest, highest, lowest - 1, highest + 1, highest - 0.5};
  const Real all_whole = 1 / target.ulp(1);
  return {highest,        -(highest + target.overflow()) / 2, all_whole + 1,
          -all_whole - 3, Real{target.min_subnormal} / 2,     Real{target.min_subnormal} * -1.5};
}

void add_conversion_edges(std::vector<Bits>& values, const Format& source, const Format& target) {
  for (const Real edge : conversion_edges(target)) {
    for (const Bits bits : {source.encode(edge), source.encode(-edge)}) {
      for (const Bits near : {bits - 1, bits, bits + 1})
        add_if_new(values, near & source.all_bits());
    }
  }
}

std::vector<Operands> special_combinations(const std::vector<std::vector<Bits>>& per_argument) {
  const std::vector<Bits> unused{0};
  const std::vector<Bits>& xs = per_argument.front();
  const std::vector<Bits>& ys = per_argument.size() > 1 ? per_argument[1] : unused;
  const std::vector<Bits>& zs = per_argument.back();
  std::vector<Operands> combinations;
  for (std::size_t j = 0; j < ys.size(); ++j) {
    for (std::size_t i = 0; i < xs.size(); ++i) {
      if (per_argument.size() < 3) {
        combinations.push_back({xs[i], ys[j]});
        continue;
      }
      // Over all pairs of x and y, this z meets every x and every y as well.
      combinations.push_back({xs[i], ys[j], zs[(i + j) % zs.size()]});
      for (std::size_t k = 0; k < kValuesInTriples && std::max(i, j) < kValuesInTriples; ++k) {
        combinations.push_back({xs[i], ys[j], zs[k % zs.size()]});
      }
    }
  }
  return combinations;
}

}  // namespace clgauge
