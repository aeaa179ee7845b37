__kernel void probe_cos_float2(__global float2* results, __global const float2* xs) {
  const size_t i = get_global_id(0);
  const float2 x = xs[i];
  results[i] = cos(x);
}
