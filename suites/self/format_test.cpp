#include "reference/format.hpp"

#include <bit>

#include "harness/inputs/random.hpp"
#include "reference/formatting.hpp"
#include "suites/catch.hpp"

namespace clgauge::test {
namespace {

TEST_CASE("the ulp at a power of two is the smaller gap, and stops at both ends of the range") {
  CHECK(kFloat.ulp(1) == 0x1p-24L);
  CHECK(kFloat.ulp(1 + 0x1p-60L) == 0x1p-23L);
  CHECK(kDouble.ulp(2 - 0x1p-62L) == 0x1p-52L);
  CHECK(kHalf.ulp(0) == 0x1p-24L);
  CHECK(kHalf.ulp(1e9L) == 32);
  CHECK(kDouble.overflow() == 0x1p1024L);
}

TEST_CASE("every half survives decoding and encoding, in order") {
  int wrong = 0;
  double previous = -kInfinity;
  for (std::int64_t ordinal = -0x7c00; ordinal <= 0x7c00; ++ordinal) {
    const Bits bits = kHalf.at_ordinal(ordinal);
    const double value = kHalf.decode(bits);
    const bool in_order = value > previous || ordinal == 0;
    wrong += kHalf.encode(value) == bits && kHalf.ordinal(bits) == ordinal && in_order ? 0 : 1;
    previous = value;
  }
  CHECK(wrong == 0);
  CHECK(kHalf.decode(0x3555) == 0x1.554p-2);
  CHECK(is_signalling(kHalf.decode(0x7c01)));
  CHECK_FALSE(is_signalling(kHalf.decode(0x7e00)));
}

TEST_CASE("rounding and decoding agree with the processor") {
  Random random(1, 0);
  int wrong = 0;
  for (int i = 0; i < 100000; ++i) {
    // Few enough bits that ties are common.
    const Real value = std::ldexp(static_cast<Real>(random.between(-(1 << 26), 1 << 26)),
                                  static_cast<int>(random.between(-180, 105)));
    const auto nearest = static_cast<float>(value);
    const double down = kFloat.round(value, Rounding::Down);
    const double up = kFloat.round(value, Rounding::Up);
    const bool agrees = kFloat.round(value) == nearest &&
                        kFloat.decode(std::bit_cast<std::uint32_t>(nearest)) == nearest &&
                        down <= value && value <= up && (down == nearest || up == nearest) &&
                        kFloat.round(value, Rounding::TowardZero) == (value < 0 ? up : down);
    wrong += agrees ? 0 : 1;
  }
  CHECK(wrong == 0);
}

TEST_CASE("a sum rounded to odd stays on the true side of every shorter number") {
  CHECK(sum_to_odd(1, 0x1p-500L) > 1);
  CHECK(sum_to_odd(1, -0x1p-500L) < 1);
  CHECK(sum_to_odd(1, 0x1p-53L) == 1 + 0x1p-53L);
  CHECK(kDouble.round(sum_to_odd(1 + 0x1p-53L, 0x1p-200L)) == 1 + 0x1p-52);
}

TEST_CASE("numbers are written as stored baselines and results have them") {
  CHECK(decimal_text(100000.0) == "100000");
  CHECK(decimal_text(2.5e15) == "2500000000000000");
  CHECK(decimal_text(1e15F) == "1000000000000000");
  CHECK(decimal_text(1e16) == "1e+16");
  CHECK(decimal_text(0.0001F) == "0.0001");
  CHECK(decimal_text(-1.25e-5) == "-1.25e-05");
  CHECK(decimal_text(-0.0) == "-0");
  CHECK(decimal_text(kInfinity) == "inf");
  CHECK(hex_float(-0x1p-1074) == "-0x0.0000000000001p-1022");
  CHECK(with_separators(1002003) == "1,002,003");
}

}  // namespace
}  // namespace clgauge::test
