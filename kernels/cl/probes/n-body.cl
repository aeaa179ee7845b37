// One step of 32 bodies; w is the mass.
// @global 32
// @arg bodies[32]=uniform(-4,4)
// @arg bodies[32].w=uniform(0.5,2)
// @arg velocities[32]=uniform(-1,1)
// @arg step=0.01
// @arg moved[32]=out
__kernel void n_body(__global const float4* bodies, __global float3* velocities, float step,
                     __global float4* moved) {
  const size_t i = get_global_id(0);
  float3 pull = 0;
  for (size_t other = 0; other < get_global_size(0); other++) {
    const float3 apart = bodies[other].xyz - bodies[i].xyz;
    const float nearness = rsqrt(dot(apart, apart) + 0.01f);
    pull += bodies[other].w * nearness * nearness * nearness * apart;
  }
  velocities[i] += step * pull;
  moved[i] = (float4)(bodies[i].xyz + step * velocities[i], bodies[i].w);
}
