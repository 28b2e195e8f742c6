// The gated form of GELU, by its approximation with tanh.
kernel void k(global const float4 *in, global const float4 *gate, global float4 *out) {
  const float4 x = in[get_global_id(0)];
  out[get_global_id(0)] = 0.5f * x * (1 + tanh(0.79788456f * x * (1 + 0.044715f * x * x))) * gate[get_global_id(0)];
}
