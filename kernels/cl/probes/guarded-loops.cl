// Loops whose guards keep an operation from its bad arguments, and that work-items leave at
// different times. The last four work-items must write nothing.
// @global 64
// @arg count=60
// @arg values[64]=uniform(-4,4)
// @arg results[64]=0
__kernel void guarded_loops(int count, __global const float* values, __global float4* results) {
  const int i = get_global_id(0);
  if (i >= count) return;
  float4 r = (float4)(0, 0, fabs(values[i]) + 1, 0);
  for (int n = 0; n < i % 7; n++) {
    const float x = values[(i + n) % count];
    if (x > 0.5f) r.x += log(x);
    if (x <= 0) continue;
    r.y += sqrt(x) / (n + 1);
    if (x > 3.5f) break;
  }
  while (r.z < 100) r.z *= 1.75f;
  switch (i % 4) {
    case 0: r.w += 1;
    case 1: r.w += values[i]; break;
    default: r.w = i % 3 != 0 ? 12 / (i % 3) : -1;
  }
  results[i] = r;
}
