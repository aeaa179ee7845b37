// Builds only where doubles are real, whatever the device says about itself.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef char doubles_have_eight_bytes[sizeof(double) == 8 ? 1 : -1];
__kernel void doubles(__global double* values) { values[0] += values[1]; }
