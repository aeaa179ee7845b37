// Structs in buffers: padded, packed, aligned and nested, with 3-vectors and doubles.
// @global 8
// @arg padded[8]=uniform(-100,100)
// @arg tight[8]=uniform(-100,100)
// @arg nested[8]=uniform(-100,100)
// @arg copies[8]=out
// @arg sizes[3]=out
#include "structs.h"

__kernel void struct_buffers(__global const Padded* padded, __global const Packed* tight,
                             __global const Nested* nested, __global Nested* copies,
                             __global uint* sizes) {
  const size_t i = get_global_id(0);
  Nested copy = nested[i];
  copy.inner[1] = padded[i];
  copy.inner[0].position = tight[i].vector.xyz;
  copy.flag = tight[i].tag;
  copy.far.z = copy.far.x;
  copies[i] = copy;
  if (i < 3) sizes[i] = i == 0 ? sizeof(Padded) : i == 1 ? sizeof(Packed) : sizeof(Nested);
}
