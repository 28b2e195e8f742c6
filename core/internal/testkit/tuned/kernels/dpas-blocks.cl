// C = A B in half precision with dpas, 2 by 2 tiles to a sub-group. B has pairs of rows packed into dwords.
#ifdef cl_intel_subgroup_2d_block_io
#define WIDTH 16
typedef short8 left_tile;
#define READ_ROW(p) intel_sub_group_block_read_us((global const ushort *)(p))
#else
#define WIDTH 8
typedef int8 left_tile;
#define READ_ROW(p) intel_sub_group_block_read((global const uint *)(p))
#endif

__attribute__((intel_reqd_sub_group_size(WIDTH))) __attribute__((reqd_work_group_size(32, 1, 1)))
kernel void k(global const half *a, global const half *b, global float *c, int n, int depth) {
  const int row = get_group_id(1) * 16, column = (get_group_id(0) * get_num_sub_groups() + get_sub_group_id()) * 2 * WIDTH;
  float8 sum[2][2] = {0};
  for (int start = 0; start < depth; start += 16) {
    left_tile left[2];
    int8 right[2];
    for (int t = 0; t < 2; t++)
      for (int i = 0; i < 8; i++) {
        left[t][i] = READ_ROW(a + (row + t * 8 + i) * depth + start);
        right[t][i] = intel_sub_group_block_read((global const uint *)b + (start / 2 + i) * n + column + t * WIDTH);
      }
    for (int y = 0; y < 2; y++)
      for (int x = 0; x < 2; x++) sum[y][x] = intel_sub_group_f16_f16_matrix_mad_k16(left[y], right[x], sum[y][x]);
  }
  for (int y = 0; y < 2; y++)
    for (int x = 0; x < 2; x++)
      for (int i = 0; i < 8; i++)
        intel_sub_group_block_write((global uint *)c + (row + y * 8 + i) * n + column + x * WIDTH, as_uint(sum[y][x][i]));
}
