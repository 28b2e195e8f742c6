// A bitonic sort of 256 keys and their values in local memory.
#define N 256

__attribute__((reqd_work_group_size(N / 2, 1, 1)))
kernel void k(global uint *keys, global uint *values) {
  local uint key[N], value[N];
  const uint me = get_local_id(0), start = get_group_id(0) * N + me;
  for (int i = 0; i < N; i += N / 2) key[me + i] = keys[start + i], value[me + i] = values[start + i];
  for (uint size = 2; size <= N; size *= 2) {
    const bool descends = me & size / 2;
    for (uint gap = size / 2; gap > 0; gap /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      const uint low = 2 * me - (me & (gap - 1)), high = low + gap;
      const uint a = key[low], b = key[high];
      if ((a > b) != descends) {
        const uint moved = value[low];
        key[low] = b, key[high] = a;
        value[low] = value[high], value[high] = moved;
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < N; i += N / 2) keys[start + i] = key[me + i], values[start + i] = value[me + i];
}
