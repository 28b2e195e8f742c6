
// bmg: 0 <2>:ud
// bmg: 1 store 2 qwords
kernel void pairs(ARGUMENTS) {
  global double *from = (global double *)in, *to = (global double *)out;
  double x = from[2 * ME], y = from[2 * ME + 1];
  double2 both = (double2)(fmax(x, from[n]), fmin(y, from[n + 1]));
  to[2 * ME] = both.x;
  to[2 * ME + 1] = both.y;
}

kernel void uniformAndLocal(ARGUMENTS) {
  local double2 tile[48];
  global double2 *from = (global double2 *)in, *to = (global double2 *)out;
  tile[ME] = from[ME];
  barrier(CLK_LOCAL_MEM_FENCE);
  to[ME] = tile[47 - ME].yx;
  to[64] = fmax(tile[n], from[n + 1].yx);
  to[128 + ME].y = tile[n].x;
}

typedef struct __attribute__((packed, aligned(4))) {
  int tag;
  double value;
} record;

// bmg: 0 qword
kernel void packedDoubles(ARGUMENTS) { ((global record *)out)[ME].value = fmax(((global record *)in)[ME].value, 1.0); }
