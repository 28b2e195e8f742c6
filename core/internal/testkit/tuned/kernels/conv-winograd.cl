// A 3 by 3 convolution by Winograd's F(2x2, 3x3). The filters are already transformed.
kernel void k(global const float *restrict image, global const float *restrict filters, global float *restrict out,
              int width, int height, int channels) {
  const int x = get_global_id(0) * 2, y = get_global_id(1) * 2, filter = get_group_id(2);
  float sum[4][4] = {0};
  for (int c = 0; c < channels; c++) {
    float d[4][4], t[4][4];
    for (int i = 0; i < 4; i++)
      for (int j = 0; j < 4; j++) d[i][j] = image[(c * (height + 2) + y + i) * (width + 2) + x + j];
    for (int j = 0; j < 4; j++) {
      t[0][j] = d[0][j] - d[2][j];
      t[1][j] = d[1][j] + d[2][j];
      t[2][j] = d[2][j] - d[1][j];
      t[3][j] = d[1][j] - d[3][j];
    }
    global const float *u = filters + (filter * channels + c) * 16;
    for (int i = 0; i < 4; i++) {
      sum[i][0] += (t[i][0] - t[i][2]) * u[i * 4];
      sum[i][1] += (t[i][1] + t[i][2]) * u[i * 4 + 1];
      sum[i][2] += (t[i][2] - t[i][1]) * u[i * 4 + 2];
      sum[i][3] += (t[i][1] - t[i][3]) * u[i * 4 + 3];
    }
  }
  for (int i = 0; i < 2; i++) {
    float s[4];
    for (int j = 0; j < 4; j++) s[j] = i == 0 ? sum[0][j] + sum[1][j] + sum[2][j] : sum[1][j] - sum[2][j] - sum[3][j];
    vstore2((float2)(s[0] + s[1] + s[2], s[1] - s[2] - s[3]), 0, out + (filter * height + y + i) * width + x);
  }
}
