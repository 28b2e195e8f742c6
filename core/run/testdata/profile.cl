// Pairs of kernels that do the same work, and differ greatly on a GPU. Each takes two matrices of 64 by 64.
#define TILED __attribute__((reqd_work_group_size(16, 16, 1))) kernel void
#define N 64

TILED copy_rows(global const float *in, global float *out) {
  int i = get_global_id(1) * N + get_global_id(0);
  out[i] = in[i];
}

TILED copy_columns(global const float *in, global float *out) {
  int i = get_global_id(0) * N + get_global_id(1);
  out[i] = in[i];
}

TILED flip_direct(global const float *in, global float *out) {
  int x = get_global_id(0), y = get_global_id(1);
  out[x * N + y] = in[y * N + x];
}

#define FLIP(PITCH)                                            \
  local float tile[16][PITCH];                                 \
  int x = get_local_id(0), y = get_local_id(1);                \
  int left = get_group_id(0) * 16, top = get_group_id(1) * 16; \
  tile[y][x] = in[(top + y) * N + left + x];                   \
  barrier(CLK_LOCAL_MEM_FENCE);                                \
  out[(left + y) * N + top + x] = tile[x][y];

TILED flip_conflicts(global const float *in, global float *out) { FLIP(16) }
TILED flip_padded(global const float *in, global float *out) { FLIP(17) }

TILED square_naive(global const float *in, global float *out) {
  int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < N; k++)
    sum += in[y * N + k] * in[k * N + x];
  out[y * N + x] = sum;
}

TILED square_tiled(global const float *in, global float *out) {
  local float a[16][16], b[16][16];
  int x = get_global_id(0), y = get_global_id(1), i = get_local_id(0), j = get_local_id(1);
  float sum = 0;
  for (int start = 0; start < N; start += 16) {
    a[j][i] = in[y * N + start + i];
    b[j][i] = in[(start + j) * N + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; k++)
      sum += a[j][k] * b[k][i];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[y * N + x] = sum;
}

#define POLYNOMIAL(DEGREE)                         \
  int i = get_global_id(1) * N + get_global_id(0); \
  float x = in[i], sum = x;                        \
  for (int k = 0; k < DEGREE; k++)                 \
    sum = sum * x + 0.5f;                          \
  out[i] = sum;

// Both have the degree 16, but a compiler can only unroll the second.
TILED rolled(global const float *in, global float *out) { POLYNOMIAL((int)get_global_size(0) / 4) }
TILED unrolled(global const float *in, global float *out) { POLYNOMIAL(16) }
