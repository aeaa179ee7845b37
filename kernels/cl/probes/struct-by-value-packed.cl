// A packed struct as an argument: its vector is not aligned.
// @global 4
// @arg argument={7,1.5,2.5,3.5,4.5}
// @arg results[4]=out
#include "structs.h"

__kernel void struct_by_value_packed(Packed argument, __global float4* results) {
  results[get_global_id(0)] = argument.vector + argument.tag * (int)get_global_id(0);
}
