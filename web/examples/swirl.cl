// A swirl. The sampler blends four pixels for each read.
// Press Run to see the pictures, and what printf prints.

constant sampler_t smooth = CLK_NORMALIZED_COORDS_TRUE |
    CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_LINEAR;

kernel void swirl(read_only image2d_t in,
                  write_only image2d_t out, float turn) {
  int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  float2 step = native_recip(convert_float2(get_image_dim(out)));
  float2 p = (convert_float2(pixel) + 0.5f) * step - 0.5f;
  float angle = turn * (0.7f - fast_length(p));
  float c = native_cos(angle), s = native_sin(angle);
  float2 from = c * p + s * (float2)(-p.y, p.x) + 0.5f;
  float4 colour = read_imagef(in, smooth, from);
  write_imagef(out, pixel, colour);
  if (all(pixel == 0))
    printf("the corner is %.2v4hlf\n", colour);
}
