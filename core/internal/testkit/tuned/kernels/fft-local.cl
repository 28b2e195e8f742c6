// An FFT of 256 points for each work-group, in radix-4 passes through local memory.
#define N 256

static float2 times(float2 a, float2 b) { return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

__attribute__((reqd_work_group_size(N / 4, 1, 1)))
kernel void k(global float2 *data, global const float2 *twiddles) {
  local float re[N], im[N];
  const int me = get_local_id(0);
  data += get_group_id(0) * N;
  float2 v[4];
  for (int i = 0; i < 4; i++) v[i] = data[me + i * N / 4];
  for (int span = 1; span < N; span *= 4) {
    const int phase = me & (span - 1);
    for (int i = 1; i < 4; i++) v[i] = times(v[i], twiddles[i * phase * (N / 4 / span)]);
    const float2 a = v[0] + v[2], b = v[0] - v[2], c = v[1] + v[3], d = (float2)(v[1].y - v[3].y, v[3].x - v[1].x);
    v[0] = a + c, v[1] = b + d, v[2] = a - c, v[3] = b - d;
    for (int i = 0; i < 4; i++) {
      re[(me - phase) * 4 + phase + i * span] = v[i].x;
      im[(me - phase) * 4 + phase + i * span] = v[i].y;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < 4; i++) v[i] = (float2)(re[me + i * N / 4], im[me + i * N / 4]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = 0; i < 4; i++) data[me + i * N / 4] = v[i];
}
