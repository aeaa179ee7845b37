// `real` is double where the device has it, and float elsewhere.
#ifndef REAL_H
#define REAL_H
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
typedef double3 real3;
#else
typedef float real;
typedef float3 real3;
#endif
#endif
