// Literals without a suffix are doubles, unless the device has none or the options say otherwise.
// @global 16
// @arg narrow[16]=uniform(1,9)
// @arg wide[16]=uniform(1,9)
// @arg results[160]=out
#include "real.h"
#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif

__kernel void literals(__global const float* narrow, __global const real* wide,
                       __global real* results) {
  const int i = get_global_id(0);
  const float x = narrow[i];
  __global real* next = results + 10 * i;
  *next++ = x * 0.1;
  *next++ = x * 0.1f;
  *next++ = wide[i] * 0.1;
  *next++ = wide[i] * 0.1f;
  *next++ = wide[i] + 1e-3;
  *next++ = M_PI * x;
  *next++ = M_PI_F * wide[i];
  *next++ = (i + .3) * i;
  *next++ = (i + 1) / 3 * 0.7;
  *next++ = sizeof(0.1);
}
