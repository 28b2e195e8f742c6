// A sub-group sorts 64 keys, four to a work-item, by a bitonic network of shuffles.
__attribute__((intel_reqd_sub_group_size(16)))
kernel void k(global int *data) {
  const uint lane = get_sub_group_local_id();
  data += (get_global_id(0) - lane) * 4 + lane;
  int v[4];
  for (int i = 0; i < 4; i++) v[i] = data[i * 16];
#pragma unroll
  for (int level = 1; level <= 6; level++)
#pragma unroll
    for (int step = level - 1; step >= 0; step--) {
      int other[4];
      for (int i = 0; i < 4; i++) other[i] = step < 4 ? intel_sub_group_shuffle_xor(v[i], 1u << step) : v[i ^ (1 << step) / 16];
      for (int i = 0; i < 4; i++) {
        const uint place = i * 16 + lane;
        v[i] = (place >> step ^ place >> level) & 1 ? max(v[i], other[i]) : min(v[i], other[i]);
      }
    }
  for (int i = 0; i < 4; i++) data[i * 16] = v[i];
}
