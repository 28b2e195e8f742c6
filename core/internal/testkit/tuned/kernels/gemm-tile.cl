// An 8 by 8 tile of sums in a private array, in loops that have no pragma.
__attribute__((intel_reqd_sub_group_size(16)))
kernel void k(global const float *in, global float *out, int depth) {
  int me = get_global_id(0);
  float sum[8][8] = {0};
  for (int d = 0; d < depth; d++) {
    float w = in[d * 16 + me];
    for (int r = 0; r < 8; r++)
      for (int c = 0; c < 8; c++) sum[r][c] = mad(w, intel_sub_group_shuffle(w, r + c), sum[r][c]);
  }
  for (int r = 0; r < 8; r++)
    for (int c = 0; c < 8; c++) out[(r * 8 + c) * 16 + me] = sum[r][c];
}
