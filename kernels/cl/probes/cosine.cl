// Cosine beside sine. An Intel GPU driver returned sin(x) for cos(x) under -cl-fast-relaxed-math.
// @global 1024
// @arg x[1024]=range(0,2)
// @arg cosines[1024]=out
// @arg sines[1024]=out
__kernel void cosine(__global const float* x, __global float* cosines, __global float* sines) {
  const size_t i = get_global_id(0);
  cosines[i] = cos(x[i]);
  sines[i] = sin(x[i]);
}
