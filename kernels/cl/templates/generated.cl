// A generated kernel. Each line of its body may be removed alone, which is how it is shrunk.
// @global 16
// @local 8
// @arg floats[128]=uniform(-2,2)
// @arg integers[64]=uniform(-99,99)
// @arg float_results[256]=0
// @arg real_results[32]=0
// @arg integer_results[128]=0
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
#else
typedef float real;
#endif
typedef struct $packing { float a; short n; float2 v; } Record;
float blend(float x, float y) { return $blend; }
Record turned(Record r, float x) { r.v = r.v.yx; r.a = blend(r.a, x); return r; }

__kernel void generated(__global const float* floats, __global const int* integers, __global float* float_results, __global real* real_results, __global int* integer_results) {
  __local float shared[8];
  const int id = get_global_id(0);
  float f0 = floats[8 * id];
  float f1 = floats[8 * id + 1];
  float f2 = floats[8 * id + 2];
  float4 v0 = vload4(2 * id + 1, floats);
  float4 v1 = vload4(id, floats);
  real d0 = floats[id + 3];
  real d1 = floats[id + 40];
  int i0 = integers[4 * id];
  int i1 = integers[4 * id + 1];
  uint u0 = integers[4 * id + 2];
  int4 w0 = vload4(15 - id, integers);
  float list[4] = {floats[id], floats[id + 1], floats[id + 2], 1};
  Record s; s.a = floats[id + 7]; s.n = integers[id]; s.v = vload2(id, floats);
  $statement
  $statement
  $statement
  $statement
  $statement
  $statement
  $statement
  $statement
  $statement
  $statement
  float_results[16 * id] = f0;
  float_results[16 * id + 1] = f1;
  float_results[16 * id + 2] = f2;
  float_results[16 * id + 3] = s.a;
  vstore4(v0, 4 * id + 1, float_results);
  vstore4(v1, 4 * id + 2, float_results);
  vstore2(s.v, 8 * id + 6, float_results);
  float_results[16 * id + 14] = list[id & 3];
  real_results[2 * id] = d0;
  real_results[2 * id + 1] = d1;
  integer_results[8 * id] = i0;
  integer_results[8 * id + 1] = i1;
  integer_results[8 * id + 2] = as_int(u0);
  integer_results[8 * id + 3] = s.n;
  vstore4(w0, 2 * id + 1, integer_results);
}
