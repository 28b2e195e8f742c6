// C = A B. A work-group stages tiles in local memory, and each work-item keeps 4 by 4 sums.
#define TILE 32
#define DEPTH 16
#define WORK 4
#define SIDE (TILE / WORK)

__attribute__((reqd_work_group_size(SIDE, SIDE, 1)))
kernel void k(global const float *restrict a, global const float *restrict b, global float *restrict c, int n, int depth) {
  local float as[DEPTH][TILE + 4], bs[DEPTH][TILE];
  const int x = get_local_id(0), y = get_local_id(1), me = y * SIDE + x;
  const int row = get_group_id(1) * TILE, column = get_group_id(0) * TILE;
  float sum[WORK][WORK] = {0};
  for (int start = 0; start < depth; start += DEPTH) {
    for (int i = me; i < TILE * DEPTH; i += SIDE * SIDE) {
      as[i % DEPTH][i / DEPTH] = a[(row + i / DEPTH) * depth + start + i % DEPTH];
      bs[i / TILE][i % TILE] = b[(start + i / TILE) * n + column + i % TILE];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int d = 0; d < DEPTH; d++) {
      float left[WORK], right[WORK];
      for (int i = 0; i < WORK; i++) {
        left[i] = as[d][y * WORK + i];
        right[i] = bs[d][x * WORK + i];
      }
      for (int i = 0; i < WORK; i++)
        for (int j = 0; j < WORK; j++) sum[i][j] += left[i] * right[j];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = 0; i < WORK; i++)
    for (int j = 0; j < WORK; j++) c[(row + y * WORK + i) * n + column + x * WORK + j] = sum[i][j];
}
