// One radix-16 pass of a Stockham FFT, wholly in registers.
static float2 times(float2 a, float2 b) { return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

constant float2 roots[8] = {
  {1, 0}, {0.92387953f, -0.38268343f}, {0.70710678f, -0.70710678f}, {0.38268343f, -0.92387953f},
  {0, -1}, {-0.38268343f, -0.92387953f}, {-0.70710678f, -0.70710678f}, {-0.92387953f, -0.38268343f},
};

kernel void k(global const float2 *restrict in, global float2 *restrict out, int span) {
  const int me = get_global_id(0), count = get_global_size(0), phase = me & (span - 1);
  const float angle = -2 * M_PI_F * phase / (16 * span);
  float2 v[16];
  for (int i = 0; i < 16; i++) v[i] = times(in[me + i * count], (float2)(native_cos(angle * i), native_sin(angle * i)));
#pragma unroll
  for (int stage = 0; stage < 4; stage++) {
    const int gap = 8 >> stage;
#pragma unroll
    for (int i = 0; i < 8; i++) {
      const int low = i % gap, at = (i - low) * 2 + low;
      const float2 difference = v[at] - v[at + gap];
      v[at] += v[at + gap];
      v[at + gap] = low == 0 ? difference : times(difference, roots[low << stage]);
    }
  }
  out += (me - phase) * 16 + phase;
  for (int i = 0; i < 16; i++) out[i * span] = v[(i & 1) << 3 | (i & 2) << 1 | (i & 4) >> 1 | i >> 3];
}
