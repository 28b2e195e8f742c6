// Planted bugs, as in bugs.cl, that Oclgrind is not given: most need sub-groups or indexed vectors.
#define KERNEL(name) kernel void name(global int *o, global const int *in, int skip)
#define L ((int)get_local_id(0))
#define G ((int)get_global_id(0))
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

KERNEL(localcounter) {
  local int sum;
  if (L == 0) sum = 0;
  int x = o[G ^ 64]; // other
  SYNC;
  atomic_add(&sum, x);
  SYNC;
  o[G] = sum + 1; // finds race
}
KERNEL(halfasubgroup) {
  if (L % 2) sub_group_barrier(CLK_LOCAL_MEM_FENCE); // finds barrier
}
KERNEL(scan) {
  int x;
  if (L != 2) x = 1;
  o[G] = sub_group_scan_exclusive_add(x); // finds uninitialized
}
KERNEL(pastvector) {
  int4 v = vload4(0, in);
  o[G] = v[L % 5]; // finds out-of-bounds
}
