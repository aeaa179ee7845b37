// The usual arithmetic conversions (OpenCL C 6.4.6, C99 6.3.1.8), written out. A driver is given
// the bare operators. The reference is given these casts, so that what is expected does not rest
// on Clang's promotions.
#include "real.h"

#define COMMON_int_int int
#define COMMON_int_uint uint
#define COMMON_int_float float
#define COMMON_int_real real
#define COMMON_uint_int uint
#define COMMON_uint_uint uint
#define COMMON_uint_float float
#define COMMON_uint_real real
#define COMMON_float_int float
#define COMMON_float_uint float
#define COMMON_float_float float
#define COMMON_float_real real
#define COMMON_real_int real
#define COMMON_real_uint real
#define COMMON_real_float real
#define COMMON_real_real real
#define COMMON_EXPANDED(A, B) COMMON_##A##_##B
#define COMMON(A, B) COMMON_EXPANDED(A, B)

#ifdef CLGAUGE_REFERENCE
#define APPLY(A, a, op, B, b) ((COMMON(A, B))(a) op (COMMON(A, B))(b))
#else
#define APPLY(A, a, op, B, b) (a op b)
#endif

// Three operands of each type, named a_int to c_real. None is zero.
#define LOAD_OPERANDS                                                            \
  __global const int* whole = wholes + 6 * get_global_id(0);                     \
  __global const real* part = fractions + 6 * get_global_id(0);                  \
  const int a_int = -whole[0], b_int = whole[1] + 100, c_int = 3 * whole[2];     \
  const uint a_uint = whole[3], b_uint = whole[4] + 200, c_uint = 5 * whole[5];  \
  const float a_float = part[0], b_float = part[1], c_float = part[2];           \
  const real a_real = part[3], b_real = part[4], c_real = part[5]
