// C = A B in half precision, 8 rows by 64 columns to a sub-group.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

__attribute__((intel_reqd_sub_group_size(16)))
kernel void k(global const half *a, global const half *b, global half *c, int n, int depth) {
  const int row = get_global_id(1) * 8, column = get_group_id(0) * 64;
  global const half *left = a + row * depth, *right = b + column;
  half4 sum[8] = {0};
  for (int start = 0; start < depth; start += 32, left += 32) {
    half2 part[8];
    for (int i = 0; i < 8; i++) part[i] = as_half2(intel_sub_group_block_read((global const uint *)(left + i * depth)));
#pragma unroll
    for (int d = 0; d < 32; d++, right += n) {
      half4 line = as_half4(intel_sub_group_block_read_us4((global const ushort *)right));
      for (int i = 0; i < 8; i++) sum[i] = fma((half4)intel_sub_group_shuffle(part[i][d % 2], d / 2), line, sum[i]);
    }
  }
  for (int i = 0; i < 8; i++) intel_sub_group_block_write_us4((global ushort *)(c + (row + i) * n + column), as_ushort4(sum[i]));
}
