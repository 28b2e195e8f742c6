// Prefix sums over each work-group's part of an array, four elements to a work-item at a time.
kernel void k(global const uint4 *in, global uint4 *out, int rounds) {
  local uint totals[32];
  uint carry = 0;
  for (int round = 0; round < rounds; round++) {
    const int at = (get_group_id(0) * rounds + round) * get_local_size(0) + get_local_id(0);
    uint4 v = in[at];
    v.y += v.x, v.z += v.y, v.w += v.z;
    const uint through = sub_group_scan_inclusive_add(v.w);
    if (get_sub_group_local_id() == get_sub_group_size() - 1) totals[get_sub_group_id()] = through;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint before = carry + through - v.w;
    for (uint i = 0; i < get_num_sub_groups(); i++) {
      if (i < get_sub_group_id()) before += totals[i];
      carry += totals[i];
    }
    out[at] = v + before;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
