// Divisions that tempt a compiler to multiply by a reciprocal. Those of doubles are correctly rounded.
// @global 64
// @arg operands[256]=uniform(0.5,4)
// @arg results[384]=out
#include "real.h"

__kernel void reciprocals(__global const real* operands, __global real* results) {
  __global const real* v = operands + 4 * get_global_id(0);
  const real a = v[0], b = v[1], c = v[2], divisor = v[3];
  __global real* next = results + 6 * get_global_id(0);
  *next++ = a / 3;
  *next++ = a / divisor;
  *next++ = b / divisor;
  *next++ = c / divisor;
  *next++ = a / b / c;
  *next++ = a / sqrt(b);
}
