// Attention with a running softmax. A work-item has one query, and the work-group shares tiles of keys and values.
#define QUADS 4
#define TILE 16

__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void k(global const float4 *queries, global const float4 *keys, global const float4 *values, global float4 *out,
              int count, float scale) {
  local float4 key[TILE][QUADS], value[TILE][QUADS];
  const int me = get_local_id(0);
  float4 query[QUADS], sum[QUADS] = {0};
  for (int i = 0; i < QUADS; i++) query[i] = queries[get_global_id(0) * QUADS + i] * scale;
  float most = -1e30f, total = 0;
  for (int start = 0; start < count; start += TILE) {
    key[me / QUADS][me % QUADS] = keys[start * QUADS + me];
    value[me / QUADS][me % QUADS] = values[start * QUADS + me];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < TILE; j += 2) {
      float4 first = 0, second = 0;
      for (int i = 0; i < QUADS; i++) {
        first = mad(query[i], key[j][i], first);
        second = mad(query[i], key[j + 1][i], second);
      }
      const float2 score = (float2)(first.x + first.y + first.z + first.w, second.x + second.y + second.z + second.w);
      const float next = fmax(most, fmax(score.x, score.y)), shrink = exp(most - next);
      const float2 weight = exp(score - next);
      for (int i = 0; i < QUADS; i++) sum[i] = sum[i] * shrink + weight.x * value[j][i] + weight.y * value[j + 1][i];
      total = total * shrink + weight.x + weight.y;
      most = next;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = 0; i < QUADS; i++) out[get_global_id(0) * QUADS + i] = sum[i] / total;
}
