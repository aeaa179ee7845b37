// A scalar converts to a vector's element type; a vector's elements are never promoted.
// @global 16
// @arg vectors[16]=uniform(1,9)
// @arg bytes[16]=uniform(0,255)
// @arg k=7
// @arg N=3
// @arg floats[80]=out
// @arg integers[80]=out
__kernel void scalars_with_vectors(__global const float4* vectors, __global const uchar4* bytes,
                                   uint k, int N, __global float4* floats, __global int4* integers) {
  const size_t i = get_global_id(0);
  const float4 v = vectors[i];
  const uchar4 b = bytes[i];
  floats[5 * i] = v * k / N;
  floats[5 * i + 1] = v * (k / N);
  floats[5 * i + 2] = k / v + N;
  floats[5 * i + 3] = v > 5 ? v - 5 : N * v;
  floats[5 * i + 4] = convert_float4(b) / 255;
  integers[5 * i] = convert_int4(b + b.wzyx);
  integers[5 * i + 1] = (int4)(b.x + b.w, b.y * b.z, b.x << 9, -b.y);
  integers[5 * i + 2] = convert_int4(b << (uchar4)(1, 7, 8, 9));
  integers[5 * i + 3] = (v > 5) + (v.x > 5);
  integers[5 * i + 4] = (convert_int4(b) - 128) / N;
}
