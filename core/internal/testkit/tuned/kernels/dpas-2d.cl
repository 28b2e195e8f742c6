// C = A B in half precision with 2D block loads, which are prefetched two steps ahead.
__attribute__((intel_reqd_sub_group_size(16)))
kernel void k(global half *a, global half *b, global float *c, int n, int depth) {
  const int row = get_global_id(1) * 16, column = get_group_id(0) * 32, rows = get_global_size(1) * 16;
  float8 sum[2][2] = {0};
  for (int start = 0; start < depth; start += 32) {
    intel_sub_group_2d_block_prefetch_16b_16r16x2c(a, depth * 2, rows, depth * 2, (int2)(start + 64, row));
    intel_sub_group_2d_block_prefetch_16b_32r16x2c(b, n * 2, depth, n * 2, (int2)(column, start + 64));
    short8 left[2][2];
    int8 right[2][2];
    intel_sub_group_2d_block_read_16b_16r16x2c(a, depth * 2, rows, depth * 2, (int2)(start, row), (private ushort *)left);
    intel_sub_group_2d_block_read_transform_16b_32r16x2c(b, n * 2, depth, n * 2, (int2)(column, start), (private uint *)right);
    for (int d = 0; d < 2; d++)
      for (int y = 0; y < 2; y++)
        for (int x = 0; x < 2; x++) sum[y][x] = intel_sub_group_f16_f16_matrix_mad_k16(left[d][y], right[x][d], sum[y][x]);
  }
  for (int y = 0; y < 2; y++)
    for (int x = 0; x < 2; x++)
      intel_sub_group_2d_block_write_32b_8r16x1c(c, n * 4, rows, n * 4, (int2)(column + x * 16, row + y * 8), (private uint *)&sum[y][x]);
}
