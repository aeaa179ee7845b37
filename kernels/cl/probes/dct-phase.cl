// The phase of the DCT alone, at the size where it went wrong: each operand promotes in turn.
// @global 16,16
// @arg N=8192
// @arg phases[256]=out
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif

__kernel void dct_phase(__global float* phases, int N) {
  const int n = 541 * get_global_id(0);
  const unsigned k = 1 + 523 * get_global_id(1);
  phases[16 * get_global_id(1) + get_global_id(0)] = (float)(M_PI * (n + .5) * k / N);
}
