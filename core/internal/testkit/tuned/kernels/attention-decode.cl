// Attention of one new token to a cache of halves. A sub-group has one head, and a work-item four of its 64 dimensions.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

__attribute__((intel_reqd_sub_group_size(16)))
kernel void k(global const half *queries, global const half *keys, global const half *values, global float4 *out,
              int count, float scale) {
  const int head = get_global_id(0) / 16, lane = get_sub_group_local_id();
  const float4 query = vload_half4(get_global_id(0), queries) * scale;
  keys += head * count * 64;
  values += head * count * 64;
  float4 sum = 0;
  float most = -1e30f, total = 0;
  for (int token = 0; token < count; token++) {
    const float score = sub_group_reduce_add(dot(query, vload_half4(token * 16 + lane, keys)));
    const float next = fmax(most, score), shrink = exp(most - next), weight = exp(score - next);
    sum = sum * shrink + weight * vload_half4(token * 16 + lane, values);
    total = total * shrink + weight;
    most = next;
  }
  out[get_global_id(0)] = sum / total;
}
