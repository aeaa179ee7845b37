// Doubles in a packed struct. They arrive as garbage if the host's struct is not packed too, which
// `clgauge layout` shows.
// @global 8
// @arg records[8]=range(1,100)
// @arg records[8].scale=uniform(-10,10)
// @arg records[8].shift=uniform(-10,10)
// @arg results[8]=out
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef struct __attribute__((packed)) {
  int id;
  int4 counts;
  double scale;
  double shift;
  char tag;
} Record;

__kernel void struct_doubles(__global const Record* records, __global double4* results) {
  const size_t i = get_global_id(0);
  const int4 counts = records[i].counts;
  results[i] = (double4)(records[i].scale, records[i].shift, records[i].id + records[i].tag,
                         (counts.x + counts.w) * records[i].scale + records[i].shift);
}
