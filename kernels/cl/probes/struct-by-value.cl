// Padded, aligned and nested structs as arguments, and through a helper.
// @global 4
// @arg before=3
// @arg padded=uniform(-100,100)
// @arg nested=uniform(-100,100)
// @arg after=5
// @arg results[36]=out
#include "structs.h"

Padded shifted(Padded p, float by) {
  p.position += by;
  return p;
}

__kernel void struct_by_value(char before, Padded padded, Nested nested, short after,
                              __global real* results) {
  const size_t i = get_global_id(0);
  __global real* next = results + 9 * i;
  *next++ = before + after;
  *next++ = padded.tag + padded.count;
  *next++ = shifted(padded, i).position.z;
  *next++ = padded.position.z;
  *next++ = nested.flag + nested.last;
  *next++ = nested.far.z;
  *next++ = nested.inner[i % 2].position.y;
  *next++ = nested.inner[1].count;
  *next++ = nested.weight;
}
