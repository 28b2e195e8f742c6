// A stencil of radius 4 in three dimensions: a plane in local memory, and a sliding window along z in registers.
#define R 4
#define W 16
#define H 8

__attribute__((reqd_work_group_size(W, H, 1)))
kernel void k(global const float *in, global float *out, constant float *weight, int pitch, int plane, int depth) {
  local float tile[H + 2 * R][W + 2 * R];
  const int x = get_local_id(0), y = get_local_id(1);
  int at = (get_global_id(1) + R) * pitch + get_global_id(0) + R;
  float window[2 * R + 1];
  for (int i = 1; i <= 2 * R; i++) window[i] = in[at + (i - 1) * plane];
  at += R * plane;
  for (int z = 0; z < depth; z++, at += plane) {
    for (int i = 0; i < 2 * R; i++) window[i] = window[i + 1];
    window[2 * R] = in[at + R * plane];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (y < R) {
      tile[y][x + R] = in[at - R * pitch];
      tile[y + H + R][x + R] = in[at + H * pitch];
    }
    if (x < R) {
      tile[y + R][x] = in[at - R];
      tile[y + R][x + W + R] = in[at + W];
    }
    tile[y + R][x + R] = window[R];
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = weight[0] * window[R];
#pragma unroll
    for (int i = 1; i <= R; i++)
      sum += weight[i] * (window[R - i] + window[R + i] + tile[y + R - i][x + R] + tile[y + R + i][x + R] +
                          tile[y + R][x + R - i] + tile[y + R][x + R + i]);
    out[at] = sum;
  }
}
