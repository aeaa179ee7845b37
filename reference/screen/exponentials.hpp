// The exponentials of doubles, in pairs of doubles. Unlike long double, these fill vectors.
#pragma once

#include <numbers>

#include <optional>

#include "reference/screen/approximations.hpp"

namespace clgauge::screen {

template <class V>
class Exponentials {
 public:
  static std::optional<Approximator> approximator(const Function& function) {
    const auto with = [](auto run) { return Approximator{run, Accuracy::Library}; };
    const std::string_view operation = function.operation;
    if (operation == "exp") return with(run<kLog2OfE>);
    if (operation == "exp2") return with(run<kOne>);
    if (operation == "exp10") return with(run<kLog2OfTen>);
    return std::nullopt;
  }

 private:
  using Table = Approximations<V>;
  using Constant = std::array<double, 2>;

  static constexpr Constant kOne{1, 0};
  static constexpr Constant kHalf{0.5, 0};
  static constexpr Constant kSixth{0x1.5555555555555p-3, 0x1.5555555555555p-57};
  static constexpr Constant kLogOfTwo{std::numbers::ln2, 0x1.abc9e3b39803fp-56};
  static constexpr Constant kLog2OfE{std::numbers::log2e, 0x1.777d0ffda0d24p-56};
  static constexpr Constant kLog2OfTen{0x1.a934f0979a371p1, 0x1.7f2495fb7fa6dp-53};
  // 1/15! to 1/4!
  static constexpr auto kTail = [] {
    std::array<double, 12> terms{};
    double factorial = 6;
    for (std::size_t n = 4; n <= 15; ++n) terms[15 - n] = 1 / (factorial *= static_cast<double>(n));
    return terms;
  }();

  // Stands for high + low.
  struct Pair {
    V high;
    V low;
  };

  static Pair all(const Constant& value) { return {Table::all(value[0]), Table::all(value[1])}; }

  static Pair sum(Pair a, Pair b) {
    const V high = a.high + b.high;
    return {high, rounding_error_of_sum(a.high, b.high, high) + (a.low + b.low)};
  }

  static Pair product(Pair a, Pair b) {
    const V high = a.high * b.high;
    return {high, fma(a.high, b.low, fma(a.low, b.high, fma(a.high, b.high, -high)))};
  }

  static Pair normalised(Pair a) { return sum({a.high, V{}}, {a.low, V{}}); }

  // To 2^-62, for |u| up to log(2) / 2.
  static Pair exp_of_small(Pair u) {
    V tail{};
    for (const double term : kTail) tail = fma(tail, u.high, Table::all(term));
    Pair series{tail, V{}};
    for (const Constant& term : {kSixth, kHalf, kOne, kOne})
      series = sum(all(term), product(series, u));
    return normalised(series);
  }

  template <const Constant& log2_of_base>
  static void run(Columns& tile, const Function& /*function*/, const Format& /*type*/) {
    const V least = Table::all(kLeastExponent / log2_of_base[0]);
    const V greatest = Table::all(kGreatestExponent / log2_of_base[0]);
    for (std::size_t i = 0; i < kTileSize; i += Lanes<V>::kCount) {
      const V given = Lanes<V>::load(&tile.arguments[0][i]);
      // Products of the tiniest would underflow, which is slow.
      const V x = fabs(given) < 0x1p-100 ? V{} : Table::fmin(Table::fmax(given, least), greatest);
      const Pair exponent = product({x, V{}}, all(log2_of_base));
      const V whole = rint(exponent.high);
      const Pair value =
          exp_of_small(product(normalised({exponent.high - whole, exponent.low}), all(kLogOfTwo)));
      const V scale =
          whole < kLeastLargeExponent ? Table::all(kScaleOfSmall) : Table::all(kScaleOfLarge);
      const V power = power_of_two(whole + logb(scale));
      Lanes<V>::store(&tile.truth[i], Table::is_nan(given) ? given : value.high * power);
      Lanes<V>::store(&tile.remainder[i], value.low * power);
      Lanes<V>::store(&tile.scale[i], scale);
    }
  }
};

}  // namespace clgauge::screen
