// Makes the inputs of a long sweep of floats, and sorts its results a piece at a time, so that only
// doubtful pieces need reading back. It is built apart and with no options, and takes floats as
// integers: no math built-in, conversion or flag under test has a part in it.
// clgauge follows it with screen_consecutive.cl or screen_powers.cl, and defines:
//   PIECE_SIZE   the inputs of a piece
//   ITEMS        the work-items that share them
//   POISON       what results are filled with before a launch
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// These match reference/screen/piece.hpp, and tally.hpp and piece_judge.hpp in harness/judge.
enum Shape { kUnfitted, kFlat, kPolynomial, kPoles, kWave, kTangent, kPower };
enum Symptom { kUnwritten, kZeroSign, kNanMismatch, kSubnormal, kValue, kSymptoms };

typedef struct {
  double c[6];
  double margin;
  double near_ulps;
  double near_distance;
  double far_fraction;
  double far_distance;
  uint shape;
  uint turns;
  uint forbidden;
  uint pole_mask;
  uint pole_phase;
  uint padding;
} Sieve;

#define FOR_EACH_OF_PIECE(i) for (size_t i = get_global_id(0); i < PIECE_SIZE; i += ITEMS)

__kernel void fill(__global uint* results, uint word) {
  results += get_global_id(1) * PIECE_SIZE;
  FOR_EACH_OF_PIECE(i) results[i] = word;
}

int is_nan(uint bits) { return (bits & 0x7fffffff) > 0x7f800000; }
double magnitude_of(double x) { return as_double(as_ulong(x) & 0x7fffffffffffffffUL); }
double whole_number(uint n) { return as_double(0x4330000000000000UL | n) - 0x1p52; }

// Exact, even where subnormal doubles are flushed. An infinity becomes 2^128, which is how errors
// are measured from it.
double value_of(uint bits) {
  const ulong moved = (ulong)(long)(int)bits << 29 & 0x8fffffffffffffffUL;
  const double normal = as_double(moved + (896UL << 52));
  const double implied_bit = (int)bits < 0 ? -0x1p-126 : 0x1p-126;
  return (bits & 0x7f800000) != 0 ? normal : 2 * normal - implied_bit;
}

// One over the ulp; the larger one, near a power of two.
double inverse_ulp(double magnitude) {
  double held = magnitude * (1 - 0x1p-40);
  held = held > 0x1p-126 ? held : 0x1p-126;
  held = held < 0x1p127 ? held : 0x1p127;
  return as_double(((2046UL + 23) << 52) - (as_ulong(held) & 0x7ff0000000000000UL));
}

enum { kNear = 1, kFar = 1 << 8, kSame = 1 << 16, kNan = 1 << 24 };

// `quiet` holds the errors below which a permitted and a broken result are no new worst case.
uint sort(const Sieve* sieve, double2 quiet, uint bits, double truth, double margin) {
  const double got = value_of(bits);
  const double distance = magnitude_of(got - truth);
  const double most_ulps =
      (distance + margin) * inverse_ulp(magnitude_of(truth) - margin) * (1 + 0x1p-40);
  const int near = (most_ulps < quiet.x) & (bits != sieve->forbidden) &
                   ((most_ulps < sieve->near_ulps) | (distance + margin < sieve->near_distance));
  const int overflows_rightly = got * truth >= 0x1p257;
  const int far = (most_ulps < quiet.y) & !overflows_rightly &
                  (distance - margin >
                   sieve->far_distance + sieve->far_fraction * (magnitude_of(truth) + margin));
  return is_nan(bits) | (bits == POISON) ? 0 : near * kNear | far * kFar;
}

typedef struct {
  // How many work-items found all of their results near the truth, far from it, the same as the
  // first, and NaNs. So silence passes nothing.
  uint shares;
  uint first_result;
  uint familiar[kSymptoms];  // failures that were counted, and otherwise treated as near
} Report;

typedef struct {
  Sieve sieve;
  double2 quiet;
  ulong place;  // of its first input; see `make_inputs`
  __global const uint* results;
  __global const uint* xs;
  __global const uint* ys;
  __global const double2* turns;
  // A failure is familiar if its symptom has a bit here and its arguments lie within these extents:
  // the lowest value, the highest, the least magnitude, and whether it may be a NaN.
  uint familiar_symptoms;
  double4 familiar_x;
  double4 familiar_y;
  __global Report* report;
} Piece;

// What holds for all of this work-item's results.
uint sort_share(const Piece* piece);

__kernel void sift(__global const uint* results, __global const uint* xs, __global const uint* ys,
                   __global const Sieve* sieves, __global const double2* turns,
                   __global Report* reports, ulong first_place, uint first_sieve, uint first_report,
                   double2 quiet, uint familiar_symptoms, double4 familiar_x, double4 familiar_y) {
  const size_t start = get_global_id(1) * PIECE_SIZE;
  const Piece piece = {sieves[first_sieve + get_global_id(1)], quiet, first_place + start,
                       results + start, xs + start, ys + start, turns,
                       familiar_symptoms, familiar_x, familiar_y,
                       reports + first_report + get_global_id(1)};
  atomic_add(&piece.report->shares, sort_share(&piece));
  if (get_global_id(0) == 0) piece.report->first_result = piece.results[0];
}
