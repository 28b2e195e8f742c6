// A comment that starts with "remark:" matches the one remark on its line. No other line may have one.

kernel void strides(global const float *in, global float *out, global const int *index, int width) {
  int x = get_global_id(0), y = get_global_id(1);
  float sum = in[y * width + x];
  sum += in[x * width + y]; // remark: load from in is not coalesced.*a multiple of a run-time value apart
  sum += in[1000 - x];
  sum += in[y];
  sum += in[index[x]];
  out[x * 64 + y] = sum; // remark: store to out is not coalesced.*256 bytes apart
}

typedef struct { float x, y, z; int tag[5]; } body;

kernel void members(global const body *bodies, global const float4 *colours, global float *pairs) {
  size_t i = get_global_id(0);
  float x = bodies[i].y; // remark: load from bodies is not coalesced.*32 bytes apart
  float4 colour = colours[i];
  pairs[2 * i] = x * dot(colour, colour);
  pairs[2 * i + 1] = x;
}

// Neighbouring channels differ in y here.
__attribute__((reqd_work_group_size(1, 64, 1))) kernel void column(global float *out) {
  out[get_global_id(0) * 64 + get_global_id(1)] = 1;
}

kernel void banks(global float *out) {
  local float square[16][16], padded[16][17];
  int x = get_local_id(0), y = get_local_id(1);
  square[y][x] = x;
  padded[y][x] = y;
  barrier(CLK_LOCAL_MEM_FENCE);
  float a = square[x][y]; // remark: load from square has bank conflicts.*16 of 16
  float b = padded[x][y];
  out[y * 16 + x] = a + b;
}

kernel void loops(global float *data, int n) {
  int i = get_global_id(0);
  float x = data[i];
  for (int k = 0; k < 4; k++)
    x = x * x + k;
  while (x > 1) // remark: not unrolled, because its trip count is not known
    x = x * x - 3;
#pragma nounroll
  for (int k = 0; k < 3; k++) // remark: loop of 3 trips is not unrolled, because a pragma
    x = x * x + 1;
  // The built-in's own loops are not the author's concern.
  data[i] = fmod(x, n);
}

kernel void arrays(global int *data, int n) {
  int i = get_global_id(0);
  int small[24] = {0}, large[200] = {0}, counts[40] = {0};
  small[n] = i;
  large[n] = i; // remark: variable large is in scratch memory, because it is indexed at run time, and too large
  counts[i] = n; // remark: variable counts is in scratch memory, because it is stored to at indexes that differ
  _Pragma("nounroll") for (int k = 0; k < n; k++) // remark: not unrolled
    counts[(i * k) & 31] += data[k * k];
  data[i] = small[i] + large[i] + counts[n];
}
