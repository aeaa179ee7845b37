// Comparisons that look like min and max, and differ from them for NaNs and zeros.
// @global 24,24
// @arg values[24]=sweep
// @arg results[5760]=out
__kernel void clamps(__global const float* values, __global float* results) {
  const float x = values[get_global_id(0)];
  const float y = values[get_global_id(1)];
  __global float* next = results + 10 * (24 * get_global_id(1) + get_global_id(0));
  *next++ = x < y ? x : y;
  *next++ = x > y ? x : y;
  *next++ = x >= y ? y : x;
  *next++ = !(x < y) ? 1.0f : 2.0f;
  *next++ = x < 0 ? 0 : x;
  *next++ = x > 1 ? 1 : (x < 0 ? 0 : x);
  *next++ = fmin(fmax(x, 0.0f), 1.0f);
  *next++ = fmax(fmin(x, 1.0f), 0.0f);
  *next++ = clamp(x, -1.0f, 1.0f);
  *next++ = -(x - y);
}
