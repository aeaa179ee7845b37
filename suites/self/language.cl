// Uses what the evaluator must model. It passes only if the evaluator and the driver agree on all.
// @global 4,3,2
// @local 2,3,1
// @arg floats[768]=out
// @arg integers[384]=out
// @arg halves[48]=out
// @arg triples[24]=out
// @arg vectors[24]=uniform(-1,1)
// @arg bytes={200,3}
// @arg shared[6]=local
typedef union { float number; uint bits; uchar bytes[4]; } Pun;
enum { TWO = 2, THREE };
__constant int table[2][2] = {{1, 2}, {3, 4}};
__constant struct { char tag; float4 vector; } record = {7, (float4)(1, 2, 3, 4)};

inline float twice(float x) { return 2 * x; }
void swap(int* a, int* b) { const int old = *a; *a = *b; *b = old; }

__kernel void language(__global float* floats, __global long* integers, __global half* halves,
                       __global char3* triples, __global const float8* vectors, uchar2 bytes,
                       __local int* shared) {
  const int i = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * 4 + get_global_id(0);
  const int in_group = get_local_id(1) * get_local_size(0) + get_local_id(0);
  const float8 x = vectors[i];
  __global float* f = floats + 32 * i;
  __global long* n = integers + 16 * i;
  Pun pun = {x.s0};
  int exponent, other = i;
  float whole;
  int4 exponents;
  shared[in_group] = i;
  barrier(CLK_LOCAL_MEM_FENCE);

  f[0] = pun.bytes[3] + table[i & 1][1] + record.vector.z + record.tag + THREE;
  f[1] = frexp(x.s1, &exponent);
  f[2] = modf(x.s2 * 3.3f, &whole);
  f[3] = whole;
  vstore4(frexp(x.hi, &exponents), 1, f);
  f[8] = ldexp(twice(x.s1), i) + pown(x.s1, 3);
  f[9] = smoothstep(-1.0f, 1.0f, x.s3) + step(0.0f, x.s2) + sign(x.s1);
  f[10] = distance(x.lo, x.hi) + fast_length(x.s01);
  f[11] = degrees(x.s0) + fmod(x.s0 * 7, 0.9f);
  vstore3(normalize(x.s012), 4, f);
  vstore3(cross(x.s012, x.s765), 5, f);
  f[18] = tan(x.s0 * 1.3f) + half_exp(x.s0) + tgamma(x.s0 * 0.1f + 2) + atan2(x.s0 * 1.1f, x.s1);
  f[19] = shuffle(x, (uint2)(i, 3)).x + bitselect(x.s0, x.s1, as_float(0x80000000));
  f[20] = as_float2(as_ulong(x.s01) + 1).y + nextafter(x.s0, 9.0f);
  vstore8(select(x, -x.s76543210, x > 0), 3, f);

  swap(&exponent, &other);
  n[0] = exponent - other + exponents.y + ilogb(x.s0);
  n[1] = mul_hi(i * 123456789123L, 987654321987654321L);
  n[2] = upsample(bytes.x, bytes.y) + abs_diff(i, -7) + popcount(i) + hadd(i, 3) + mad24(i, 2, 3);
  n[3] = convert_uchar_sat_rtp(x.s0 * 300) + convert_int_sat(convert_float_rtz(0x3fffffff - i));
  n[4] = isnan(x).s1 + isless(x.lo, x.hi).z + signbit(x.s0) + isnormal(x.s1) + all(x > 0);
  n[5] = (ulong)-1 / (i + 1) + ((short)(i * 30000) >> 2) + (bool)x.s0 + !i;
  n[6] = shared[5 - in_group] + 100 * get_group_id(0) + 1000 * get_num_groups(2) * get_work_dim();
  vstore_half2_rtn(x.s01, i, halves);
  triples[i] = (char3)(i, bytes.x, -1) * (char)3;
}
