// Causal attention of 4 queries to a sub-group. A work-item scores one key of each 16, and sums two dimensions of 32.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define ROWS 4

__attribute__((intel_reqd_sub_group_size(16)))
kernel void k(global const half *queries, global const half *keysByDimension, global const half *values, global float *out,
              int count, float scale) {
  const int lane = get_sub_group_local_id(), first = (get_group_id(0) * get_num_sub_groups() + get_sub_group_id()) * ROWS;
  float2 query[ROWS], sum[ROWS] = {0};
  float most[ROWS], total[ROWS] = {0};
  for (int r = 0; r < ROWS; r++) {
    query[r] = convert_float2(as_half2(intel_sub_group_block_read_us2((global const ushort *)queries + (first + r) * 32))) * scale;
    most[r] = -1e30f;
  }
  for (int start = 0; start < count; start += 16) {
    float score[ROWS] = {0};
#pragma unroll
    for (int d = 0; d < 32; d++) {
      const float key = keysByDimension[d * count + start + lane];
      for (int r = 0; r < ROWS; r++) score[r] += key * sub_group_broadcast(query[r][d / 16], d % 16);
    }
    for (int r = 0; r < ROWS; r++) {
      if (start + lane > count - 16 + first + r) score[r] = -1e30f;
      const float next = fmax(most[r], sub_group_reduce_max(score[r])), shrink = exp(most[r] - next);
      score[r] = exp(score[r] - next);
      total[r] = total[r] * shrink + sub_group_reduce_add(score[r]);
      sum[r] *= shrink;
      most[r] = next;
    }
#pragma unroll
    for (int j = 0; j < 16; j++) {
      const float2 value = convert_float2(as_half2(intel_sub_group_block_read_us2((global const ushort *)values + (start + j) * 32)));
      for (int r = 0; r < ROWS; r++) sum[r] += value * sub_group_broadcast(score[r], j);
    }
  }
  for (int r = 0; r < ROWS; r++) intel_sub_group_block_write2((global uint *)out + (first + r) * 32, as_uint2(sum[r] / total[r]));
}
