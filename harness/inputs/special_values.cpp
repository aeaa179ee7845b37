#include "harness/inputs/special_values.hpp"

#include <algorithm>
#include <climits>
#include <numbers>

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
          std::sqrt(Real{f.max_finite}),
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

}  // namespace

std::vector<Bits> special_values(const Format& format, const Format& type) {
  std::vector<Bits> values;
  for (const Real magnitude :
       &format == &kInt ? integer_magnitudes(type) : floating_magnitudes(type)) {
    for (const Bits bits : {format.encode(magnitude), format.encode(-magnitude)}) {
      if (std::ranges::find(values, bits) == values.end()) values.push_back(bits);
    }
  }
  // The first signalling NaN.
  if (&format != &kInt) values.push_back(format.encode(kInfinity) + 1);
  return values;
}

std::vector<Operands> special_combinations(const Function& function, const Format& type) {
  const std::vector<Bits> xs = special_values(type, type);
  const std::vector<Bits> ys = function.arity() > 1
                                   ? special_values(function.operand_format(1, type), type)
                                   : std::vector<Bits>{0};
  std::vector<Operands> combinations;
  for (std::size_t j = 0; j < ys.size(); ++j) {
    for (std::size_t i = 0; i < xs.size(); ++i) {
      if (function.arity() < 3) {
        combinations.push_back({xs[i], ys[j]});
        continue;
      }
      // Over all pairs of x and y, this z meets every x and every y as well.
      combinations.push_back({xs[i], ys[j], xs[(i + j) % xs.size()]});
      for (std::size_t k = 0; k < kValuesInTriples && std::max(i, j) < kValuesInTriples; ++k) {
        combinations.push_back({xs[i], ys[j], xs[k]});
      }
    }
  }
  return combinations;
}

}  // namespace clgauge
