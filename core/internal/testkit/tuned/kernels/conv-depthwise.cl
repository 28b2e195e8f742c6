// A depthwise 3 by 3 convolution of halves, with channels innermost. A work-item makes 4 pixels of 4 channels.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void k(global const half4 *restrict image, global const half4 *restrict weights, global const half4 *restrict bias,
              global half4 *restrict out, int width, int height, int slices) {
  const int slice = get_global_id(0), x = get_global_id(1) * 4, y = get_global_id(2);
  half4 sum[4];
  for (int i = 0; i < 4; i++) sum[i] = bias[slice];
  for (int dy = 0; dy < 3; dy++) {
    const int row = y + dy - 1;
    if (row < 0 || row >= height) continue;
    half4 line[6];
    for (int i = 0; i < 6; i++) {
      const int column = x + i - 1;
      line[i] = column >= 0 && column < width ? image[(row * width + column) * slices + slice] : (half4)0;
    }
    for (int dx = 0; dx < 3; dx++) {
      const half4 w = weights[(dy * 3 + dx) * slices + slice];
      for (int i = 0; i < 4; i++) sum[i] = mad(line[i + dx], w, sum[i]);
    }
  }
  for (int i = 0; i < 4; i++) out[(y * width + x + i) * slices + slice] = clamp(sum[i], (half4)0, (half4)6);
}
