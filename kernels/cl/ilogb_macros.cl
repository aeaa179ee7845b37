// Reports what the compiler promises that ilogb returns for zero and for NaN. It calls nothing, so
// it also shows whether a set of options can build any program at all.
__kernel void ilogb_macros(__global int* values) {
  values[0] = FP_ILOGB0;
  values[1] = FP_ILOGBNAN;
}
