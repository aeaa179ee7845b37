// A sum and a maximum per group, as trees in local memory.
// @global 256
// @local 32
// @arg values[256]=uniform(-1,3)
// @arg scratch[32]=local
// @arg results[8]=out
__kernel void reduction(__global const float* values, __local float2* scratch,
                        __global float2* results) {
  const size_t id = get_local_id(0);
  scratch[id] = values[get_global_id(0)];
  for (size_t span = get_local_size(0) / 2; span > 0; span /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < span) {
      scratch[id].x += scratch[id + span].x;
      scratch[id].y = fmax(scratch[id].y, scratch[id + span].y);
    }
  }
  if (id == 0) results[get_group_id(0)] = scratch[0];
}
