// Calls one built-in on arguments from memory. clgauge repeats this text once per case, after
// defining:
//   PROBE_NAME     the kernel's name
//   PROBE_CALL     the call, of x, y, z and &second
//   PROBE_WIDTH    the number of lanes
//   PROBE_X        the element type of x; PROBE_Y and PROBE_Z too, if the call has them
//   PROBE_RESULT   the element type of the result; PROBE_SECOND too, if there is a second
// and, where they apply, PROBE_SCALAR_Y (y is one scalar for all lanes), PROBE_FP64 and PROBE_FP16.
// Every buffer is a packed array of elements, so that all widths share inputs and truths.

#ifdef PROBE_FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef PROBE_FP16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

#define PROBE_PASTE_EXPANDED(a, b) a##b
#define PROBE_PASTE(a, b) PROBE_PASTE_EXPANDED(a, b)

#if PROBE_WIDTH == 1
#define PROBE_VECTOR(element) element
#else
#define PROBE_VECTOR(element) PROBE_PASTE(element, PROBE_WIDTH)
#endif

// In an array, a 3-vector would take the room of four elements.
#if PROBE_WIDTH == 3
#define PROBE_LOAD(element, buffer) vload3(i, buffer)
#define PROBE_STORE(element, buffer, value) vstore3(value, i, buffer)
#else
#define PROBE_LOAD(element, buffer) ((__global const PROBE_VECTOR(element)*)buffer)[i]
#define PROBE_STORE(element, buffer, value) ((__global PROBE_VECTOR(element)*)buffer)[i] = (value)
#endif

__kernel void PROBE_NAME(__global PROBE_RESULT* results,
#ifdef PROBE_SECOND
                         __global PROBE_SECOND* seconds,
#endif
                         __global const PROBE_X* xs
#ifdef PROBE_Y
                         , __global const PROBE_Y* ys
#endif
#ifdef PROBE_Z
                         , __global const PROBE_Z* zs
#endif
) {
  const size_t i = get_global_id(0);
  const PROBE_VECTOR(PROBE_X) x = PROBE_LOAD(PROBE_X, xs);
#if defined(PROBE_SCALAR_Y)
  const PROBE_Y y = ys[i * PROBE_WIDTH];
#elif defined(PROBE_Y)
  const PROBE_VECTOR(PROBE_Y) y = PROBE_LOAD(PROBE_Y, ys);
#endif
#ifdef PROBE_Z
  const PROBE_VECTOR(PROBE_Z) z = PROBE_LOAD(PROBE_Z, zs);
#endif
#ifdef PROBE_SECOND
  // Starts as the poison, so that a built-in which never writes it is caught.
  PROBE_VECTOR(PROBE_SECOND) second = PROBE_LOAD(PROBE_SECOND, seconds);
#endif
  PROBE_STORE(PROBE_RESULT, results, PROBE_CALL);
#ifdef PROBE_SECOND
  PROBE_STORE(PROBE_SECOND, seconds, second);
#endif
}

#undef PROBE_VECTOR
#undef PROBE_LOAD
#undef PROBE_STORE
