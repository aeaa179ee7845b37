// One update of a Gaussian mixture, on packed structs and with a vector passed by value. A GPU and
// an FPGA disagreed wildly on such a kernel.
// @global 4,6
// @arg components[24]=uniform(-1,1)
// @arg components[24].weight=uniform(0.1,1)
// @arg components[24].covariance=uniform(-0.25,0.25)
// @arg measurement={0.5,-0.25,1.5,0.125,0.125,2,0.9,0.001}
// @arg updated[24]=out
typedef struct __attribute__((packed)) {
  float weight;
  float4 mean;
  float16 covariance;
  float2 predicted;
  float4 innovation;
  float8 gain;
} Component;

// A 2x2 matrix is a float4, row by row.
float4 inverse(float4 m, float determinant) { return (float4)(m.w, -m.y, -m.z, m.x) / determinant; }
float2 times(float4 m, float2 v) { return (float2)(dot(m.xy, v), dot(m.zw, v)); }

// `measurement` holds a position, its noise matrix, a detection probability and a clutter density.
__kernel void gaussian_mixture(__global const Component* components, float8 measurement,
                               __global Component* updated) {
  const size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
  Component c = components[i];
  c.innovation = c.covariance.s0145 + measurement.s2345;
  const float determinant = c.innovation.x * c.innovation.w - c.innovation.y * c.innovation.z;
  const float2 residual = measurement.s01 - c.predicted;
  const float2 whitened = times(inverse(c.innovation, determinant), residual);
  const float likelihood =
      native_exp(-0.5f * dot(residual, whitened)) / (2 * M_PI_F * sqrt(determinant));
  c.weight = measurement.s6 * c.weight * likelihood + measurement.s7;
  c.mean += (float4)(times(c.gain.lo, whitened), times(c.gain.hi, whitened));
  updated[i] = c;
}
