// The rest of screen.cl, for consecutive floats. clgauge also defines:
//   LOWEST       the ordinal of the sweep's lowest input
//   GAP          the inputs between two that are left out, because the sweep ran them first
//   GAP_BITS     how many bits that number has
//   SPAN         the most ordinals from a piece's first input to its last
//   HAS_POLES, HAS_WAVES   whether such pieces can occur; each kind takes time to compile
// An input's place is its rank among those that are not left out.

// Divides by GAP exactly, for any `i` in a piece. Some compilers call a routine to divide.
uint ordinals_from_first(uint rank, uint i) {
  return i + ((rank % GAP + i) * ((1u << (15 + GAP_BITS)) / GAP + 1) >> (15 + GAP_BITS));
}

__kernel void make_inputs(__global int* xs, __global int* ys, __global const uint* drawn,
                          ulong first_place) {
  const size_t start = get_global_id(1) * PIECE_SIZE;
  const uint rank = (uint)(first_place + start);
  const uint first = LOWEST + rank + rank / GAP + 1;
  FOR_EACH_OF_PIECE(i) {
    const int ordinal = (int)(first + ordinals_from_first(rank, i));
    xs[start + i] = ordinal < 0 ? ordinal ^ 0x7fffffff : ordinal;
  }
}

// How far a polynomial can stray from its value at the middle of the piece.
double reach_of(const Sieve* sieve) {
  double reach = 0;
  for (int power = 5; power > 0; --power) reach = (reach + magnitude_of(sieve->c[power])) * (SPAN / 2.0);
  return reach * (1 + 0x1p-40);
}

uint sort_share(const Piece* piece) {
  const Sieve sieve = piece->sieve;
  const double2 quiet = piece->quiet;
  const uint rank = (uint)piece->place;
  __global const uint* const results = piece->results;
  __global const double2* const turns = piece->turns + sieve.turns;

  const uint first = results[0];
  // Where the truth hardly moves, one result often serves a whole piece.
  const int first_fits_all =
      sieve.shape == kPolynomial &&
      (sort(&sieve, quiet, first, sieve.c[0], sieve.margin + reach_of(&sieve)) & kNear) != 0;
  uint alike = 0;
  if (sieve.shape == kFlat || first_fits_all) {
    alike = kSame | kNan;
    FOR_EACH_OF_PIECE(i) alike &= (results[i] == first) * kSame | is_nan(results[i]) * kNan;
    if (first_fits_all && (alike & kSame) != 0) return kNear;
    if (sieve.shape == kFlat && alike != 0) return alike;
  }
  uint found = kNear | kFar;
  if (HAS_POLES && sieve.shape == kPoles) {
    FOR_EACH_OF_PIECE(i) {
      const int at_pole = ((ordinals_from_first(rank, i) + sieve.pole_phase) & sieve.pole_mask) == 0;
      found &= at_pole ? is_nan(results[i]) * kNear : sort(&sieve, quiet, results[i], 0, sieve.margin);
    }
  } else if (HAS_WAVES && (sieve.shape == kWave || sieve.shape == kTangent)) {
    alike = kNan;
    FOR_EACH_OF_PIECE(i) {
      const double2 turn = turns[ordinals_from_first(rank, i)];
      double truth = sieve.c[0] * turn.x + sieve.c[1] * turn.y;
      if (sieve.shape == kTangent) truth /= sieve.c[2] * turn.x + sieve.c[3] * turn.y;
      found &= sort(&sieve, quiet, results[i], truth, sieve.margin * (1 + truth * truth));
      alike &= is_nan(results[i]) * kNan;
    }
  } else if (sieve.shape == kFlat || sieve.shape == kPolynomial) {
    alike = kNan;
    FOR_EACH_OF_PIECE(i) {
      const double t = whole_number(ordinals_from_first(rank, i)) - SPAN / 2.0;
      const double truth =
          sieve.c[0] +
          t * (sieve.c[1] + t * (sieve.c[2] + t * (sieve.c[3] + t * (sieve.c[4] + t * sieve.c[5]))));
      found &= sort(&sieve, quiet, results[i], truth, sieve.margin);
      alike &= is_nan(results[i]) * kNan;
    }
  } else {
    found = 0;
  }
  return found | alike;
}
