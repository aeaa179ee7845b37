// A compensated sum of values from memory has exactly one permitted result.
// @global 8
// @arg terms[8000]=uniform(0,1)
// @arg sums[8]=out
__kernel void kahan(__global const float* terms, __global float* sums) {
  float sum = 0;
  float lost = 0;
  for (int n = 0; n < 1000; n++) {
    const float term = terms[1000 * get_global_id(0) + n] - lost;
    const float next = sum + term;
    lost = (next - sum) - term;
    sum = next;
  }
  sums[get_global_id(0)] = sum;
}
