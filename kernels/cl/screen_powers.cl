// The rest of screen.cl, for samples of pow, which no polynomial follows. clgauge also defines:
//   TILE_SIZE, LANE_GROUP   the host draws one lane group for each tile, and the others vary it
//   VARIED_BITS             in which bits
// An input's place is its index in the sweep.

// As in harness/inputs/inputs.cpp.
uint noise(ulong index, uint position) {
  ulong value = index * 3 + position;
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9UL;
  value = (value ^ (value >> 27)) * 0x94d049bb133111ebUL;
  return (uint)(value ^ (value >> 31));
}

// `drawn` holds all the xs, then all the ys.
__kernel void make_inputs(__global uint* xs, __global uint* ys, __global const uint* drawn,
                          ulong first_place) {
  const uint ys_drawn = get_global_size(1) * (PIECE_SIZE / TILE_SIZE * LANE_GROUP);
  FOR_EACH_OF_PIECE(i) {
    const uint at = get_global_id(1) * PIECE_SIZE + i;
    const uint source = at / TILE_SIZE * LANE_GROUP + at % LANE_GROUP;
    const uint varied = at % TILE_SIZE < LANE_GROUP ? 0 : VARIED_BITS;
    xs[at] = drawn[source] ^ (noise(first_place + at, 0) & varied);
    ys[at] = drawn[ys_drawn + source] ^ (noise(first_place + at, 1) & varied);
  }
}

// To 2^-49, by the series of atanh.
double log2_of(double x) {
  const ulong biased = (as_ulong(x) + (0x3ff0000000000000UL - 0x3fe6a09e667f3bcdUL)) >> 52;
  const double near_one = as_double(as_ulong(x) - ((biased - 1023) << 52));
  const double s = (near_one - 1) / (near_one + 1);
  double series = 0;
#pragma unroll
  for (int n = 17; n > 0; n -= 2) series = series * (s * s) + 1.0 / n;
  return (whole_number((uint)biased) - 1023) + 0x1.71547652b82fep1 * s * series;
}

// To 2^-46, for a `t` within a double's range.
double exp2_of(double t) {
  const double shifted = t + (0x1.8p52 + 1023);
  const double u = (t - (shifted - (0x1.8p52 + 1023))) * 0x1.62e42fefa39efp-1;
  double series = 1;
#pragma unroll
  for (int n = 11; n > 0; --n) series = series * (u * (1.0 / n)) + 1;
  return series * as_double(as_ulong(shifted) << 52);
}

enum { kOne = 0x3f800000, kInfinite = 0x7f800000 };

// What one result is, if it is not clearly a failure with one of the symptoms.
enum { kRight = kSymptoms, kDoubtful };

int is_subnormal(uint size) { return size != 0 && size < 0x800000; }

uint sort_power(const Piece* piece, uint x, uint y, uint got) {
  const uint x_size = x & 0x7fffffff;
  const uint y_size = y & 0x7fffffff;
  const double y_held = y_size < 0x4b800000 ? value_of(y_size) : 0x1p24;
  const int y_is_whole = (y_held + 0x1p52) - 0x1p52 == y_held;
  const uint sign = y_is_whole ? x & (uint)as_ulong(y_held + 0x1p52) << 31 : 0;
  if (got == POISON) return kDoubtful;

  // C99 F.9.4.4
  const int is_one = y_size == 0 || x == kOne || (x_size == kOne && y_size == kInfinite);
  const int has_nan = is_nan(x) || is_nan(y);
  const int is_limit = x_size == 0 || x_size == kInfinite || y_size == kInfinite;
  if (!is_one && (has_nan || (!is_limit && x != x_size && !y_is_whole)))
    return is_nan(got) ? kRight : kNanMismatch;
  // A signalling NaN excuses a NaN.
  if (is_nan(got)) return has_nan ? kDoubtful : kNanMismatch;

  // The truth's logarithm. Beyond these limits, only the side matters.
  double t;
  if (is_one || is_limit) {
    const int grows = (x_size > kOne) == (y == y_size);
    if (got == (is_one ? kOne : sign | (grows ? kInfinite : 0))) return kRight;
    t = is_one ? 0 : grows ? 129 : -200;
  } else {
    t = value_of(y) * log2_of(value_of(x_size));
    t = t < -200 ? -200 : t > 129 ? 129 : t;
    if (t > 128 + 0x1p-30 && got == (sign | kInfinite)) return kRight;
  }
  const double size = exp2_of(t);
  // Far begins where near ends, since a gap between them would put most wrong pieces in doubt.
  Sieve sieve = piece->sieve;
  const double larger_ulp = as_double((2046UL << 52) - as_ulong(inverse_ulp(size * (1 + 0x1p-36))));
  sieve.far_distance = sieve.near_ulps * larger_ulp * (1 + 0x1p-40);
  const uint found =
      sort(&sieve, piece->quiet, got, sign != 0 ? -size : size, size * 0x1p-38 + 0x1p-199);
  if (found == kNear && !is_one && !is_limit) return kRight;
  if (found != kFar) return kDoubtful;

  if (is_subnormal(x_size) || is_subnormal(y_size)) return kSubnormal;
  const double beyond_subnormals = magnitude_of(t + 138) - 12;
  return beyond_subnormals > 0x1p-30 ? kValue : beyond_subnormals < -0x1p-30 ? kSubnormal : kDoubtful;
}

int lies_within(double4 extent, uint bits) {
  const double value = value_of(bits);
  return is_nan(bits) ? extent.w != 0
                      : value >= extent.x && value <= extent.y && magnitude_of(value) >= extent.z;
}

uint sort_share(const Piece* piece) {
  uint found = kNear;
  uint nans = 0, subnormals = 0, values = 0;
  FOR_EACH_OF_PIECE(i) {
    const uint x = piece->xs[i];
    const uint y = piece->ys[i];
    const uint kind = sort_power(piece, x, y, piece->results[i]);
    if (kind == kRight) continue;
    if ((piece->familiar_symptoms >> kind & 1) == 0 || !lies_within(piece->familiar_x, x) ||
        !lies_within(piece->familiar_y, y))
      found = 0;
    nans += kind == kNanMismatch;
    subnormals += kind == kSubnormal;
    values += kind == kValue;
  }
  if (nans != 0) atomic_add(&piece->report->familiar[kNanMismatch], nans);
  if (subnormals != 0) atomic_add(&piece->report->familiar[kSubnormal], subnormals);
  if (values != 0) atomic_add(&piece->report->familiar[kValue], values);
  return found;
}
