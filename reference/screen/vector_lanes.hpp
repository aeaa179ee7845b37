// The screen's primitives for a vector of CLGAUGE_LANES doubles on x86-64, mostly from SLEEF.
#pragma once

#include <immintrin.h>
#include <sleef.h>

#include <cstring>

#include "reference/screen/lanes.hpp"

#if CLGAUGE_LANES == 8
#define CLGAUGE_SLEEF(name, accuracy) Sleef_##name##d8_##accuracy##avx512f
#else
#define CLGAUGE_SLEEF(name, accuracy) Sleef_##name##d4_##accuracy##avx2
#endif

namespace clgauge::screen {

using Vector = double __attribute__((vector_size(8 * CLGAUGE_LANES)));
using Words = decltype(Vector{} < Vector{});

template <>
struct Lanes<Vector> {
  using Number = double;
  static constexpr std::size_t kCount = CLGAUGE_LANES;
  static Vector all(double value) { return value - Vector{}; }
  static Vector load(const double* from) {
    Vector value;
    std::memcpy(&value, from, sizeof value);
    return value;
  }
  static void store(double* to, Vector value) { std::memcpy(to, &value, sizeof value); }
  static Words mask(std::uint64_t bits) {
    Words lanes{};
    for (int lane = 0; lane < CLGAUGE_LANES; ++lane) lanes[lane] = std::int64_t{1} << lane;
    return (lanes & static_cast<std::int64_t>(bits)) != 0;
  }
  static std::uint64_t bits(Words mask) {
#if CLGAUGE_LANES == 8
    return _mm512_movepi64_mask(std::bit_cast<__m512i>(mask));
#else
    return static_cast<unsigned>(_mm256_movemask_pd(std::bit_cast<__m256d>(mask)));
#endif
  }
};

inline Words words_of(Vector x) { return std::bit_cast<Words>(x); }
inline Vector vector_of(Words bits) { return std::bit_cast<Vector>(bits); }

inline Vector fabs(Vector x) { return vector_of(words_of(x) & INT64_MAX); }
inline Vector copysign(Vector x, Vector sign) {
  return vector_of(words_of(fabs(x)) | (words_of(sign) & INT64_MIN));
}

inline Vector fma(Vector x, Vector y, Vector z) {
#if CLGAUGE_LANES == 8
  return _mm512_fmadd_pd(x, y, z);
#else
  return _mm256_fmadd_pd(x, y, z);
#endif
}

inline Vector odd_sum(Vector a, Vector b) { return odd_sum_of_doubles<Vector, Words>(a, b); }

inline constexpr std::int64_t kExponentField = std::int64_t{0x7ff} << 52;
// Adding this to a small whole number leaves that number in the low bits.
inline constexpr double kWholeToBits = 0x1.8p52;

inline Vector power_of_two(Vector n) {
  return vector_of(words_of(n + (kWholeToBits + 1023)) << 52);
}

inline Vector inverse_binade(Vector x) {
  return vector_of((std::int64_t{2046} << 52) - (words_of(x) & kExponentField));
}

// No float or half is subnormal as a double.
inline Vector logb(Vector x) {
  const Vector magnitude = fabs(x);
  const Words biased = words_of(Lanes<Vector>::all(kWholeToBits)) + (words_of(magnitude) >> 52);
  const Vector exponent =
      magnitude < kInfinity ? vector_of(biased) - (kWholeToBits + 1023) : magnitude;
  return x == 0 ? Lanes<Vector>::all(-kInfinity) : exponent;
}

#define CLGAUGE_UNARY(name, accuracy) \
  inline Vector name(Vector x) { return CLGAUGE_SLEEF(name, accuracy)(x); }
#define CLGAUGE_BINARY(name, accuracy) \
  inline Vector name(Vector x, Vector y) { return CLGAUGE_SLEEF(name, accuracy)(x, y); }

CLGAUGE_UNARY(acos, u35)
CLGAUGE_UNARY(acosh, u10)
CLGAUGE_UNARY(asin, u35)
CLGAUGE_UNARY(asinh, u10)
CLGAUGE_UNARY(atan, u35)
CLGAUGE_BINARY(atan2, u35)
CLGAUGE_UNARY(atanh, u10)
CLGAUGE_UNARY(cbrt, u35)
CLGAUGE_UNARY(ceil, )
CLGAUGE_UNARY(cos, u35)
CLGAUGE_UNARY(cosh, u35)
CLGAUGE_UNARY(erf, u10)
CLGAUGE_UNARY(erfc, u15)
CLGAUGE_UNARY(exp, u10)
CLGAUGE_UNARY(exp10, u35)
CLGAUGE_UNARY(exp2, u35)
CLGAUGE_UNARY(expm1, u10)
CLGAUGE_UNARY(floor, )
CLGAUGE_BINARY(fmod, )
CLGAUGE_BINARY(hypot, u35)
CLGAUGE_UNARY(log, u35)
CLGAUGE_UNARY(log10, u10)
CLGAUGE_UNARY(log1p, u10)
CLGAUGE_UNARY(log2, u35)
CLGAUGE_BINARY(remainder, )
CLGAUGE_UNARY(rint, )
CLGAUGE_UNARY(round, )
CLGAUGE_UNARY(sin, u35)
CLGAUGE_UNARY(sinh, u35)
CLGAUGE_UNARY(sqrt, )
CLGAUGE_UNARY(tan, u35)
CLGAUGE_UNARY(tanh, u35)
CLGAUGE_UNARY(trunc, )

// Far down, the result has vanished from every narrow format, and SLEEF is at its slowest.
inline Vector tgamma(Vector x) {
  const Vector pairs = x / 2;
  if (Lanes<Vector>::bits(!(x < -60)) != 0) return CLGAUGE_SLEEF(tgamma, u10)(x);
  return copysign(Lanes<Vector>::all(0x1p-900), 0.5 - (pairs - floor(pairs)));
}

// Near its zeros, all of which lie between -20 and 3, SLEEF's has only an absolute bound.
inline Vector lgamma(Vector x) {
  Vector result = CLGAUGE_SLEEF(lgamma, u10)(x);
  for (int lane = 0; lane < CLGAUGE_LANES; ++lane) {
    int sign = 0;
    if (x[lane] > -20 && x[lane] < 3 && std::fabs(result[lane]) < 4) {
      result[lane] = static_cast<double>(::lgammal_r(x[lane], &sign));
    }
  }
  return result;
}

}  // namespace clgauge::screen
