// A matrix of 4-bit weights, in blocks of 32 with a scale each, times a vector. A sub-group makes four rows.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define ROWS 4

__attribute__((intel_reqd_sub_group_size(16)))
kernel void k(global const uint *weights, global const half *scales, global const float *x, global float *y, int blocks) {
  const int first = (get_group_id(0) * get_num_sub_groups() + get_sub_group_id()) * ROWS, lane = get_sub_group_local_id();
  float sum[ROWS] = {0};
  for (int block = lane / 2; block < blocks; block += 8) {
    float part[16], total = 0;
    for (int i = 0; i < 16; i++) total += part[i] = x[block * 32 + lane % 2 * 16 + i];
    for (int row = 0; row < ROWS; row++) {
      const int at = (first + row) * blocks + block;
      float product = -8 * total;
      for (int word = 0; word < 2; word++) {
        const uint packed = weights[at * 4 + lane % 2 * 2 + word];
        for (int i = 0; i < 8; i++) product += part[word * 8 + i] * (packed >> 4 * i & 15);
      }
      sum[row] += product * scales[at];
    }
  }
  for (int row = 0; row < ROWS; row++) {
    const float total = sub_group_reduce_add(sum[row]);
    if (lane == 0) y[first + row] = total;
  }
}
