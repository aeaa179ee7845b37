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

uint sort_power(const Piece* piece, uint x, uint y, uint got) {
  const uint x_size = x & 0x7fffffff;
  const uint y_size = y & 0x7fffffff;
  const double y_held = y_size < 0x4b800000 ? value_of(y_size) : 0x1p24;
  const int y_is_whole = (y_held + 0x1p52) - 0x1p52 == y_held;
  const uint sign = y_is_whole ? x & (uint)as_ulong(y_held + 0x1p52) << 31 : 0;

  // C99 F.9.4.4
  if (y_size == 0 || x == kOne || (x_size == kOne && y_size == kInfinite))
    return (got == kOne) * kNear;
  if (is_nan(x) || is_nan(y)) return is_nan(got) * kNear;
  if (x_size == 0 || x_size == kInfinite || y_size == kInfinite)
    return (got == (sign | ((x_size > kOne) == (y == y_size) ? kInfinite : 0))) * kNear;
  if (x != x_size && !y_is_whole) return is_nan(got) * kNear;

  // Beyond these limits, only the side matters.
  double t = value_of(y) * log2_of(value_of(x_size));
  t = t < -200 ? -200 : t > 129 ? 129 : t;
  if (t > 128 + 0x1p-30 && got == (sign | kInfinite)) return kNear;
  const double size = exp2_of(t);
  return sort(&piece->sieve, piece->quiet, got, sign != 0 ? -size : size, size * 0x1p-38 + 0x1p-199);
}

uint sort_share(const Piece* piece) {
  uint found = kNear;
  FOR_EACH_OF_PIECE(i) found &= sort_power(piece, piece->xs[i], piece->ys[i], piece->results[i]);
  return found;
}
