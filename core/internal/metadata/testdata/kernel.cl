constant int table[3] = {1, 2, 3};
global int counter;
global int *global pointer = &counter;

__attribute__((reqd_work_group_size(8, 1, 1), intel_reqd_sub_group_size(16)))
kernel void k(global int *out, int n, local float4 *shared) {
  local int tile[8];
  tile[get_local_id(0)] = n;
  shared[n] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = table[n] + tile[n] + (*pointer++)++;
}
