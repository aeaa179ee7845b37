// With the pragma off, each product is rounded before it is used.
// @global 64
// @arg operands[64]=uniform(-2,2)
// @arg results[64]=out
#pragma OPENCL FP_CONTRACT OFF

__kernel void contraction_off(__global const float4* operands, __global float4* results) {
  const float4 v = operands[get_global_id(0)];
  const float product = v.y * v.w;
  results[get_global_id(0)] =
      (float4)(v.x * v.y + v.z, v.z - v.x * v.w, v.x * v.z - v.y * v.z, product + v.x);
}
