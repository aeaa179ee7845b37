// Two-sum and two-product, whose low parts vanish under any algebra or contraction.
// @global 64
// @arg operands[64]=uniform(-2,2)
// @arg results[64]=out
#pragma OPENCL FP_CONTRACT OFF

float2 two_sum(float a, float b) {
  const float sum = a + b;
  const float b_part = sum - a;
  return (float2)(sum, (a - (sum - b_part)) + (b - b_part));
}

float2 split(float a) {
  const float scaled = 4097 * a;
  const float high = scaled - (scaled - a);
  return (float2)(high, a - high);
}

float2 dekker_product(float a, float b) {
  const float2 x = split(a), y = split(b);
  const float product = a * b;
  return (float2)(product, ((x.s0 * y.s0 - product) + x.s0 * y.s1 + x.s1 * y.s0) + x.s1 * y.s1);
}

__kernel void error_free(__global const float2* operands, __global float8* results) {
  const float a = operands[get_global_id(0)].x, b = operands[get_global_id(0)].y;
  const float product = a * b;
  results[get_global_id(0)] = (float8)(two_sum(a, b), two_sum(1024 * a, b), dekker_product(a, b),
                                       product, fma(a, b, -product));
}
