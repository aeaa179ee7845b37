// Compilers join sin and cos of one argument into one call, and may hand out the wrong half.
// @global 64
// @arg angles[64]=uniform(-3,3)
// @arg results[64]=out
__kernel void sine_and_cosine(__global const float* angles, __global float8* results) {
  const float x = angles[get_global_id(0)];
  float cosine;
  const float sine = sincos(x, &cosine);
  results[get_global_id(0)] =
      (float8)(sin(x), cos(x), sin(-x), cos(-x), cos(fabs(x)), sine, cosine, sin(x) * cos(x));
}
