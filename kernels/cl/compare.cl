// Tells whether two buffers hold the same bits, so that equal results are read back only once.
// Built with no options and without floating point: nothing under test takes part.
// Marks are stamped with a new `ticket` each time, so they never need clearing.
__kernel void compare(__global const uint4* a, __global const uint4* b, __global uint* marks,
                      uint ticket) {
  const size_t i = get_global_id(0);
  const uint4 difference = a[i] ^ b[i];
  if ((difference.x | difference.y | difference.z | difference.w) != 0) marks[0] = ticket;
  if (i + 1 == get_global_size(0)) marks[1] = ticket;
}
