// Dot products of a thousand terms.
// @global 8
// @arg a[8000]=uniform(-1,1)
// @arg b[1000]=uniform(-1,1)
// @arg sums[8]=out
__kernel void dot_product(__global const float* a, __global const float* b, __global float* sums) {
  float sum = 0;
  for (int n = 0; n < 1000; n++) sum += a[1000 * get_global_id(0) + n] * b[n];
  sums[get_global_id(0)] = sum;
}
