// Gauss-Jordan elimination of a diagonally dominant 4x4 matrix, in a private array.
// @global 16
// @arg matrices[256]=uniform(-1,1)
// @arg inverses[256]=out
__kernel void matrix_inverse(__global const float* matrices, __global float* inverses) {
  const size_t start = 16 * get_global_id(0);
  float m[4][8];
  for (int row = 0; row < 4; row++) {
    for (int column = 0; column < 4; column++) {
      m[row][column] = matrices[start + 4 * row + column] + (row == column ? 5 : 0);
      m[row][column + 4] = row == column;
    }
  }
  for (int pivot = 0; pivot < 4; pivot++) {
    const float scale = 1 / m[pivot][pivot];
    for (int column = 0; column < 8; column++) m[pivot][column] *= scale;
    for (int row = 0; row < 4; row++) {
      if (row == pivot) continue;
      const float factor = m[row][pivot];
      for (int column = 0; column < 8; column++) m[row][column] -= factor * m[pivot][column];
    }
  }
  for (int n = 0; n < 16; n++) inverses[start + n] = m[n / 4][4 + n % 4];
}
