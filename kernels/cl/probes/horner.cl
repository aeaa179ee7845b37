// One polynomial by Horner's rule: with operators, with fma, and in vectors.
// @global 64
// @arg x[64]=uniform(-1,1)
// @arg results[64]=out
__constant float coefficients[8] = {-0.0187f, 0.0742f, -0.2121f, 1.5707f, 0.3333f, -0.75f, 0.5f, 2};

__kernel void horner(__global const float* x, __global float4* results) {
  const float t = x[get_global_id(0)];
  float plain = 0, fused = 0;
  float2 mirrored = 0;
  for (int n = 0; n < 8; n++) {
    plain = plain * t + coefficients[n];
    fused = fma(fused, t, coefficients[n]);
    mirrored = mirrored * (float2)(-t, t / 2) + coefficients[n];
  }
  results[get_global_id(0)] = (float4)(plain, fused, mirrored);
}
