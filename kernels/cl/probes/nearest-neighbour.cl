// Squared distances from a query to each point, added into the output. With `distances[64]=out`
// this is the mistake that gave NaNs on a board and right answers in its emulator.
// @global 64
// @arg points[320]=uniform(-5,5)
// @arg query[5]=uniform(-5,5)
// @arg distances[64]=0
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

__kernel void nearest_neighbour(__global const double* points, __constant double* query,
                                __global double* distances) {
  const size_t i = get_global_id(0);
  for (int d = 0; d < 5; d++) {
    const double difference = points[5 * i + d] - query[d];
    distances[i] += difference * difference;
  }
}
