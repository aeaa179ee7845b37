// Identities that fail for zeros, infinities or NaNs, so only a flag licenses them.
// @global 64
// @arg values[64]=sweep
// @arg results[1024]=out
__kernel void identities(__global const float* values, __global float* results) {
  const float x = values[get_global_id(0)];
  __global float* next = results + 16 * get_global_id(0);
  *next++ = x + 0.0f;
  *next++ = x - 0.0f;
  *next++ = 0.0f - x;
  *next++ = x * 0.0f;
  *next++ = x * 1.0f;
  *next++ = x * -1.0f;
  *next++ = x - x;
  *next++ = x / x;
  *next++ = (x + x) * 0.5f;
  *next++ = x * 4.0f * 0.25f;
  *next++ = sqrt(x * x);
  *next++ = sqrt(x) * sqrt(x);
  *next++ = fabs(x) * fabs(x);
  *next++ = fabs(-x);
  *next++ = x < 0 ? -x : x;
  *next++ = x == x ? 1.0f : 2.0f;
}
