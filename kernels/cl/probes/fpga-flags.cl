// Shows whether --fpc and --fp-relaxed took effect. Rounded step by step and in order, the first
// chain gives 1 + 2 ulp, the second 1 + 1 ulp and the others 0.
// @global 1
// @arg v[8]={1,0x1.8p-24,0x1.8p-24,0,0x1p80,-0x1p80,0,1}
// @arg results[16]=out
// @reveals results[0]=0x1.000002p0 keeps extra bits
// @reveals results[1]=1 rounds toward zero
// @reveals results[2]=1 reorders chains
// @reveals results[3]=1 reorders chains
__kernel void fpga_flags(__global const float* v, __global float* results) {
  results[0] = v[0] + v[1] + v[2];
  results[1] = v[7] + v[2];
  results[2] = v[0] + v[3] + v[4] + v[5];
  results[3] = v[4] + v[7] + v[5] + v[6];
  // Any order is permitted for those two, so the probe needs outputs that can be wrong.
  for (int i = 4; i < 16; i++) results[i] = v[0] * i + v[1];
}
