// A matrix of bytes times a vector of bytes, in blocks of 32 with a scale each. A sub-group makes one row.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

static int dot4(char4 a, char4 b, int sum) { return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

__attribute__((intel_reqd_sub_group_size(16)))
kernel void k(global const char4 *weights, global const half *scales, global const char4 *x, global const half *xScales,
              global float *y, int blocks) {
  const int row = get_group_id(0) * get_num_sub_groups() + get_sub_group_id();
  float sum = 0;
  for (int block = get_sub_group_local_id(); block < blocks; block += 16) {
    int product = 0;
    for (int i = 0; i < 8; i++) product = dot4(weights[(row * blocks + block) * 8 + i], x[block * 8 + i], product);
    sum += product * (float)scales[row * blocks + block] * (float)xScales[block];
  }
  sum = sub_group_reduce_add(sum);
  if (get_sub_group_local_id() == 0) y[row] = sum;
}
