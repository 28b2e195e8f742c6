// C = A B by sub-groups: block reads fetch the rows, and broadcasts hand out the elements of A.
#define ROWS 8

__attribute__((intel_reqd_sub_group_size(16))) __attribute__((reqd_work_group_size(64, 1, 1)))
kernel void k(global const float *a, global const float *b, global float *c, int n, int depth) {
  const int row = (get_group_id(1) * get_num_sub_groups() + get_sub_group_id()) * ROWS;
  const int column = get_group_id(0) * 32;
  float2 sum[ROWS] = {0};
  for (int start = 0; start < depth; start += 16) {
    float left[ROWS];
#pragma unroll
    for (int i = 0; i < ROWS; i++)
      left[i] = as_float(intel_sub_group_block_read((global const uint *)(a + (row + i) * depth + start)));
#pragma unroll
    for (int d = 0; d < 16; d++) {
      float2 right = as_float2(intel_sub_group_block_read2((global const uint *)(b + (start + d) * n + column)));
#pragma unroll
      for (int i = 0; i < ROWS; i++) sum[i] = mad((float2)sub_group_broadcast(left[i], d), right, sum[i]);
    }
  }
#pragma unroll
  for (int i = 0; i < ROWS; i++) intel_sub_group_block_write2((global uint *)(c + (row + i) * n + column), as_uint2(sum[i]));
}
