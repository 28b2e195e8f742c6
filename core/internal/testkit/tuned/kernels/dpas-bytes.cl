// A product of bytes with dpas, on operands that are stored tile by tile. The result is scaled to floats.
#ifdef cl_intel_subgroup_2d_block_io
#define WIDTH 16
#define READ_TILE(p) as_short8(intel_sub_group_block_read_us8((global const ushort *)(p)))
#else
#define WIDTH 8
#define READ_TILE(p) as_int8(intel_sub_group_block_read8((global const uint *)(p)))
#endif

__attribute__((intel_reqd_sub_group_size(WIDTH)))
kernel void k(global const char *a, global const char *b, global const float *scales, global float *c, int steps) {
  const int tile = get_group_id(0) * get_num_sub_groups() + get_sub_group_id();
  b += tile * steps * 32 * WIDTH;
  int8 sum[4] = {0};
  for (int step = 0; step < steps; step++, a += 4 * 256, b += 32 * WIDTH) {
    const int8 right = as_int8(intel_sub_group_block_read8((global const uint *)b));
#pragma unroll
    for (int y = 0; y < 4; y++) sum[y] = intel_sub_group_i8_i8_matrix_mad_k32(READ_TILE(a + y * 256), right, sum[y]);
  }
  const float scale = scales[get_global_id(0)];
#pragma unroll
  for (int y = 0; y < 4; y++)
    intel_sub_group_block_write8((global uint *)c + (tile * 4 + y) * 8 * WIDTH, as_uint8(convert_float8(sum[y]) * scale));
}
