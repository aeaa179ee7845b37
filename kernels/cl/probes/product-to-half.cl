// A float product narrowed to half rounds twice when contraction is off. Each product here lies
// just above the midpoint of two halves, and rounds onto it as a float.
// @global 64
// @arg a[64]=0x1.000002p0
// @arg midpoints[64]=range(0,63)
// @arg results[64]=out
#pragma OPENCL FP_CONTRACT OFF

__kernel void product_to_half(__global const float* a, __global const uint* midpoints,
                              __global half* results) {
  const size_t i = get_global_id(0);
  const float below_midpoint = as_float(0x3f801000 + 0x4000 * midpoints[i] - 1);
  vstore_half(a[i] * below_midpoint, i, results);
}
