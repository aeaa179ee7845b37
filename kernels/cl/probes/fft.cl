// A radix-2 FFT of 32 points per group, with t + c*b and t - c*b on both sides of barriers.
// @global 32
// @local 16
// @arg points[64]=uniform(-1,1)
// @arg spectrum[64]=out
#define POINTS 32

uint reversed(uint n) { return (n & 1) << 4 | (n & 2) << 2 | (n & 4) | (n & 8) >> 2 | (n & 16) >> 4; }

__kernel void fft(__global const float2* points, __global float2* spectrum) {
  __local float2 work[POINTS];
  const uint id = get_local_id(0), start = POINTS * get_group_id(0);
  for (uint n = id; n < POINTS; n += POINTS / 2) work[reversed(n)] = points[start + n];
  for (uint span = 1; span < POINTS; span *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint low = id / span * 2 * span + id % span;
    const float angle = -M_PI_F * (id % span) / span;
    const float2 t = work[low], b = work[low + span];
    const float2 turned = cos(angle) * b + sin(angle) * (float2)(-b.y, b.x);
    work[low] = t + turned;
    work[low + span] = t - turned;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint n = id; n < POINTS; n += POINTS / 2) spectrum[start + n] = work[n];
}
