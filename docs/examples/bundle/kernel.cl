__kernel void probe_cos_float2(__global float* results, __global const float* xs) {
  const size_t i = get_global_id(0);
  const float2 x = ((__global const float2*)xs)[i];
  ((__global float2*)results)[i] = (cos(x));
}
