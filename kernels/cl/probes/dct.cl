// A DCT-II whose phase mixes double, int and unsigned operands. Beignet, which has no doubles, seemed
// to do k / N in integers. For another size: --global 1024 --arg N=1024, and both buffers.
// @global 64
// @arg N=64
// @arg x[64]=uniform(-1,1)
// @arg y[64]=out
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif

__kernel void dct(__global const float* x, __global float* y, int N) {
  const unsigned k = get_global_id(0);
  float sum = 0;
  for (int n = 0; n < N; n++) {
    sum += x[n] * cos((float)(M_PI * (n + .5) * k / N));
  }
  y[k] = sum;
}
