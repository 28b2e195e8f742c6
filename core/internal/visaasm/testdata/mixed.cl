kernel void mixed(global float *out, global int *in, global int *counts, local int *shared, int n, float scale) {
  int i = get_global_id(0), l = get_local_id(0);
  shared[l] = (in[i] & 0xffff) / n;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  float a = 0;
  long q = 3;
  for (int j = 0; j < (in[i] & 7); j++) {
    if (shared[j] > 3) a += shared[j + l / 2] * scale;
    q = q * in[j] + (q >> 3);
  }
  atomic_add(counts + (l & 3), l);
  atomic_cmpxchg(counts + 4 + i, counts[4 + i], i);
  out[i] = a + (int)(q >> 40) + ((global uchar *)in)[i] + vload4(l & 3, in).z % 16;
}
