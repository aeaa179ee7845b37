// Makes several calls in one kernel. clgauge defines PROBE_NAME, and PROBE_FP64 and PROBE_FP16 where
// they apply, and puts a copy of call.cl in the body for each call, after defining:
//   PROBE_CALL     the call, of x, y, z and &second
//   PROBE_RESULT   the type of the result; PROBE_SECOND too, if there is a second
//   PROBE_X        the type of x if it comes from memory, or else x itself, as a literal; y, z alike
//   PROBE_X_AT     where its array starts, in bytes per work-item; likewise for the others
// and PROBE_LOADS_HALVES or PROBE_STORES_HALVES if the call takes a pointer to half.

#ifdef PROBE_FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef PROBE_FP16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

#define PROBE_IN(type, at) ((__global const type*)(in + at * n))
#define PROBE_OUT(type, at) ((__global type*)(out + at * n))

__kernel void PROBE_NAME(__global uchar* restrict out, __global const uchar* restrict in) {
  const size_t i = get_global_id(0);
  const size_t n = get_global_size(0);
#include "call.cl"
}
