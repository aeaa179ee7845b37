// Softmax of a row, shifted by its maximum.
// @global 16
// @arg scores[256]=uniform(-8,8)
// @arg shares[256]=out
__kernel void softmax(__global const float* scores, __global float* shares) {
  __global const float* row = scores + 16 * get_global_id(0);
  __global float* out = shares + 16 * get_global_id(0);
  float largest = row[0], total = 0;
  for (int n = 1; n < 16; n++) largest = fmax(largest, row[n]);
  for (int n = 0; n < 16; n++) total += out[n] = exp(row[n] - largest);
  for (int n = 0; n < 16; n++) out[n] /= total;
}
