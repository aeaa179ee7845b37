// Makes the inputs of a sweep over consecutive floats, and sorts its results a piece at a time, so
// that only doubtful pieces need reading back. It is built apart and with no options, and takes
// floats as integers: no math built-in, conversion or flag under test has a part in it.
// clgauge defines:
//   PIECE_SIZE   the inputs of a piece
//   ITEMS        the work-items that share them
//   GAP          the inputs between two that the sweep has left out, having run them first
//   GAP_BITS     how many bits that number has
//   SPAN         the most ordinals from a piece's first input to its last
//   POISON       what results are filled with before a launch
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// These two match reference/screen/piece.hpp and harness/judge/piece_judge.hpp.
enum Shape { kUnfitted, kFlat, kPolynomial, kPoles, kWave, kTangent };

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

// Of the piece's first input, among those that were not left out.
uint rank_of_piece(uint first_rank) { return first_rank + (uint)get_global_id(1) * PIECE_SIZE; }

// Divides by GAP exactly, for any place in a piece. Some compilers call a routine to divide.
uint ordinals_from_first(uint rank, uint i) {
  return i + ((rank % GAP + i) * ((1u << (15 + GAP_BITS)) / GAP + 1) >> (15 + GAP_BITS));
}

__kernel void enumerate(__global int* inputs, uint first_rank, uint lowest_ordinal) {
  const uint rank = rank_of_piece(first_rank);
  const uint first = lowest_ordinal + rank + rank / GAP + 1;
  inputs += get_global_id(1) * PIECE_SIZE;
  FOR_EACH_OF_PIECE(i) {
    const int ordinal = (int)(first + ordinals_from_first(rank, i));
    inputs[i] = ordinal < 0 ? ordinal ^ 0x7fffffff : ordinal;
  }
}

__kernel void fill(__global uint* results, uint word) {
  results += get_global_id(1) * PIECE_SIZE;
  FOR_EACH_OF_PIECE(i) results[i] = word;
}

int is_nan(uint bits) { return (bits & 0x7fffffff) > 0x7f800000; }
double magnitude_of(double x) { return as_double(as_ulong(x) & 0x7fffffffffffffffUL); }
double whole_number(uint n) { return as_double(0x4330000000000000UL | n) - 0x1p52; }

// Exact. An infinity becomes 2^128, which is how errors are measured from it.
double value_of(uint bits) {
  return as_double((ulong)(long)(int)bits << 29 & 0x8fffffffffffffffUL) * 0x1p896;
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

// A piece's report is its first result, and how many work-items found all of theirs near the
// truth, far from it, the same as the first, and NaNs. So silence passes nothing.
__kernel void sift(__global const uint* results, __global const Sieve* sieves,
                   __global const double2* turns, __global uint* reports, uint first_rank,
                   uint first_sieve, uint first_report, double2 quiet) {
  const Sieve sieve = sieves[first_sieve + get_global_id(1)];
  const uint rank = rank_of_piece(first_rank);
  results += get_global_id(1) * PIECE_SIZE;
  reports += 2 * (first_report + get_global_id(1));
  turns += sieve.turns;

  const uint first = results[0];
  uint alike = 0;
  if (sieve.shape == kFlat) {
    alike = kSame | kNan;
    FOR_EACH_OF_PIECE(i) alike &= (results[i] == first) * kSame | is_nan(results[i]) * kNan;
  }
  uint found = kNear | kFar;
  if (sieve.shape == kUnfitted || alike != 0) {
    found = 0;
  } else if (sieve.shape == kPoles) {
    FOR_EACH_OF_PIECE(i) {
      const int at_pole = ((ordinals_from_first(rank, i) + sieve.pole_phase) & sieve.pole_mask) == 0;
      found &= at_pole ? is_nan(results[i]) * kNear : sort(&sieve, quiet, results[i], 0, sieve.margin);
    }
  } else if (sieve.shape == kWave || sieve.shape == kTangent) {
    alike = kNan;
    FOR_EACH_OF_PIECE(i) {
      const double2 turn = turns[ordinals_from_first(rank, i)];
      double truth = sieve.c[0] * turn.x + sieve.c[1] * turn.y;
      if (sieve.shape == kTangent) truth /= sieve.c[2] * turn.x + sieve.c[3] * turn.y;
      found &= sort(&sieve, quiet, results[i], truth, sieve.margin * (1 + truth * truth));
      alike &= is_nan(results[i]) * kNan;
    }
  } else {
    alike = kNan;
    FOR_EACH_OF_PIECE(i) {
      const double t = whole_number(ordinals_from_first(rank, i)) - SPAN / 2.0;
      const double truth =
          sieve.c[0] +
          t * (sieve.c[1] + t * (sieve.c[2] + t * (sieve.c[3] + t * (sieve.c[4] + t * sieve.c[5]))));
      found &= sort(&sieve, quiet, results[i], truth, sieve.margin);
      alike &= is_nan(results[i]) * kNan;
    }
  }
  atomic_add(reports, found | alike);
  if (get_global_id(0) == 0) reports[1] = first;
}
