// A matrix of 6-bit weights, whose upper two bits lie apart, times a vector of halves. A work-item makes one row.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void k(global const uchar8 *low, global const uchar4 *high, global const char *scales, global const half *x,
              global float *y, int blocks) {
  const int row = get_global_id(0), rows = get_global_size(0);
  float sum = 0;
  for (int block = 0; block < blocks; block++) {
    const uchar8 nibbles = low[block * rows + row];
    const uchar4 pairs = high[block * rows + row];
    float4 product = 0;
#pragma unroll
    for (int i = 0; i < 4; i++) {
      const uchar4 bottom = (i & 1 ? nibbles.hi : nibbles.lo) >> (uchar)(i / 2 * 4) & (uchar)15;
      const uchar4 top = (pairs >> (uchar)(2 * i) & (uchar)3) << (uchar)4;
      product += convert_float4(convert_int4(bottom | top) - 32) * vload_half4(block * 4 + i, x);
    }
    sum += (product.x + product.y + product.z + product.w) * scales[block * rows + row] / 128;
  }
  y[row] = sum;
}
