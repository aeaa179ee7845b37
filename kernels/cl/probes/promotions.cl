// Each pairing of int, unsigned, float and double across + - * / and casts, in each order.
// @global 4
// @arg wholes[24]=uniform(3,90)
// @arg fractions[24]=uniform(1,9)
// @arg results[320]=out
#include "promotions.h"

#define PAIR(A, B)                       \
  *next++ = APPLY(A, a_##A, +, B, b_##B); \
  *next++ = APPLY(A, a_##A, -, B, b_##B); \
  *next++ = APPLY(A, a_##A, *, B, b_##B); \
  *next++ = APPLY(B, b_##B, /, A, a_##A); \
  *next++ = APPLY(A, (A)b_##B, /, B, c_##B)

__kernel void promotions(__global const int* wholes, __global const real* fractions,
                         __global real* results) {
  LOAD_OPERANDS;
  __global real* next = results + 80 * get_global_id(0);
  PAIR(int, int); PAIR(int, uint); PAIR(int, float); PAIR(int, real);
  PAIR(uint, int); PAIR(uint, uint); PAIR(uint, float); PAIR(uint, real);
  PAIR(float, int); PAIR(float, uint); PAIR(float, float); PAIR(float, real);
  PAIR(real, int); PAIR(real, uint); PAIR(real, float); PAIR(real, real);
}
