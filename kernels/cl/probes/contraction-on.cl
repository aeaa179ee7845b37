// A multiply and an add may fuse or not, but must give one of those two results.
// @global 64
// @arg operands[64]=uniform(-2,2)
// @arg results[64]=out
#pragma OPENCL FP_CONTRACT ON

__kernel void contraction_on(__global const float4* operands, __global float4* results) {
  const float4 v = operands[get_global_id(0)];
  results[get_global_id(0)] =
      (float4)(v.x * v.y + v.z, v.z - v.x * v.w, v.x * v.y - v.z * v.w, -(v.y * v.z) - v.w);
}
