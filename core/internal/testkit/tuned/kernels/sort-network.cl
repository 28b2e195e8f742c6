// Each work-item sorts 16 numbers in registers, by Batcher's odd-even merges.
#define N 16

kernel void k(global float *data) {
  data += get_global_id(0) * N;
  float v[N];
  for (int i = 0; i < N; i++) v[i] = data[i];
#pragma unroll
  for (int level = 0; level < 4; level++)
#pragma unroll
    for (int step = level; step >= 0; step--)
#pragma unroll
      for (int i = 0; i < N; i++) {
        const int gap = 1 << step, j = i + gap;
        const bool isLow = (i >> step & 1) == (step != level);
        if (isLow && i >> (level + 1) == j >> (level + 1)) {
          const float least = fmin(v[i], v[j]);
          v[j] = fmax(v[i], v[j]);
          v[i] = least;
        }
      }
  for (int i = 0; i < N; i++) data[i] = v[i];
}
