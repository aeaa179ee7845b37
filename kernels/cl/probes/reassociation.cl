// Sums and products whose order shows in their last bits.
// @global 64
// @arg operands[64]=uniform(0.5,4)
// @arg results[512]=out
__kernel void reassociation(__global const float4* operands, __global float* results) {
  const float4 v = operands[get_global_id(0)];
  __global float* next = results + 8 * get_global_id(0);
  *next++ = v.x + v.y + v.z + v.w;
  *next++ = v.x + (v.y + (v.z + v.w));
  *next++ = (v.x + 1024.0f) - 1024.0f;
  *next++ = (v.x + v.y) - v.y;
  *next++ = v.x + 0.1f + 0.2f;
  *next++ = v.x * v.y * v.z * v.w;
  *next++ = v.x * 3.0f * 7.0f;
  *next++ = v.x * v.y + v.x * v.z;
}
