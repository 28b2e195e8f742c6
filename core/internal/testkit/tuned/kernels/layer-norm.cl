// Normalizes each row. Sums go through sub-group reductions, and then local memory.
__attribute__((intel_reqd_sub_group_size(16)))
kernel void k(global const float4 *in, global const float4 *gain, global const float4 *bias, global float4 *out, int quads) {
  local float2 partial[16];
  in += get_group_id(0) * quads;
  out += get_group_id(0) * quads;
  float sum = 0, squares = 0;
  for (int i = get_local_id(0); i < quads; i += get_local_size(0)) {
    const float4 v = in[i];
    sum += v.x + v.y + v.z + v.w;
    squares += dot(v, v);
  }
  const float2 mine = (float2)(sub_group_reduce_add(sum), sub_group_reduce_add(squares));
  if (get_sub_group_local_id() == 0) partial[get_sub_group_id()] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  const float2 part = get_sub_group_local_id() < get_num_sub_groups() ? partial[get_sub_group_local_id()] : 0;
  const float mean = sub_group_reduce_add(part.x) / (4 * quads);
  const float scale = rsqrt(sub_group_reduce_add(part.y) / (4 * quads) - mean * mean + 1e-5f);
  for (int i = get_local_id(0); i < quads; i += get_local_size(0)) out[i] = (in[i] - mean) * scale * gain[i] + bias[i];
}
