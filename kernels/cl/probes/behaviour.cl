// Shows what the compiler really does. Each result has a value that only one liberty gives.
// @global 1
// @arg v[12]={0x1.001p0,-1,0x1.8p-25,0x1.8p-24,0x1p-126,0.5,5,9,0.1,1,0x1.001p0,0x1.001p0}
// @arg results[8]=out
// @reveals results[0]=0x1.0008p-11 fuses
// @reveals results[1]=0x1.0008p-11 fuses across statements
// @reveals results[2]=0x1.99999ap-4 reassociates
// @reveals results[3]=0x1.000002p0 reorders chains
// @reveals results[4]=0 flushes subnormals
// @reveals results[5]=0x1.aaaaacp0 uses reciprocals
// @reveals results[6]=0x1.cccccep-1 demotes literals
// @reveals results[7]=1 rounds toward zero
#include "real.h"

__kernel void behaviour(__global const float* v, __global float* results) {
  const float one = v[9], small = v[2];
  const float product = v[10] * v[11];
  const float8 r = (float8)(v[0] * v[0] + v[1], product + v[1], (v[8] + one) - one,
                            one + v[2] + small + small, v[4] * v[5], v[6] / 3, v[7] * 0.1, one + v[3]);
  vstore8(r, 0, results);
}
