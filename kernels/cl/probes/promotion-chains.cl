// a * k / N and its relatives, for every three types and in each association.
// @global 2
// @arg wholes[12]=uniform(3,90)
// @arg fractions[12]=uniform(1,9)
// @arg results[512]=out
#include "promotions.h"

#define LEFT(A, first, B, second, C) \
  *next++ = APPLY(COMMON(A, B), APPLY(A, a_##A, first, B, b_##B), second, C, c_##C)
#define RIGHT(A, first, B, second, C) \
  *next++ = APPLY(A, a_##A, first, COMMON(B, C), APPLY(B, b_##B, second, C, c_##C))
#define CHAINS(A, B, C) \
  LEFT(A, *, B, /, C); RIGHT(A, *, B, /, C); LEFT(A, +, B, /, C); RIGHT(A, -, B, *, C)
#define EACH_THIRD(A, B) \
  CHAINS(A, B, int); CHAINS(A, B, uint); CHAINS(A, B, float); CHAINS(A, B, real)

__kernel void promotion_chains(__global const int* wholes, __global const real* fractions,
                               __global real* results) {
  LOAD_OPERANDS;
  __global real* next = results + 256 * get_global_id(0);
  EACH_THIRD(int, int); EACH_THIRD(int, uint); EACH_THIRD(int, float); EACH_THIRD(int, real);
  EACH_THIRD(uint, int); EACH_THIRD(uint, uint); EACH_THIRD(uint, float); EACH_THIRD(uint, real);
  EACH_THIRD(float, int); EACH_THIRD(float, uint); EACH_THIRD(float, float); EACH_THIRD(float, real);
  EACH_THIRD(real, int); EACH_THIRD(real, uint); EACH_THIRD(real, float); EACH_THIRD(real, real);
}
