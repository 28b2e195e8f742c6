#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// Every kernel takes two images to read, a sampler, points, a buffer and an image to write.
// Its name starts with the kind of pixel: f, i or u.
#define KERNEL(name, shape, T)                                                                \
  kernel void name(read_only shape a, read_only shape b, sampler_t s, global float4 *points, \
                   global T *out, write_only shape w)
#define I get_global_id(0)
#define POINT points[I]
#define CELL convert_int4_rtn(POINT)
// Work-item I owns this pixel of an image with one, two or three coordinates.
#define OWN1 (int)I
#define OWN2 (int2)(I % 8, I / 8)
#define OWN3 (int4)(I % 4, I / 4 % 4, I / 16, 0)

constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t tiled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;

#define ACCESS(name, shape, T, suffix, xyz, own)          \
  KERNEL(name, shape, T) {                                \
    out[5 * I] = read_image##suffix(a, s, POINT.xyz);     \
    out[5 * I + 1] = read_image##suffix(a, edge, CELL.xyz); \
    out[5 * I + 2] = read_image##suffix(b, border, CELL.xyz); \
    out[5 * I + 3] = read_image##suffix(b, border, POINT.xyz); \
    out[5 * I + 4] = read_image##suffix(a, tiled, POINT.xyz).yyyx; \
    write_image##suffix(w, own, read_image##suffix(b, own) * (T)3); \
  }
ACCESS(f1d, image1d_t, float4, f, x, OWN1)
ACCESS(f1d_array, image1d_array_t, float4, f, xy, OWN2)
ACCESS(f2d, image2d_t, float4, f, xy, OWN2)
ACCESS(f2d_array, image2d_array_t, float4, f, xyzw, OWN3)
ACCESS(f3d, image3d_t, float4, f, xyzw, OWN3)
ACCESS(i2d, image2d_t, int4, i, xy, OWN2)
ACCESS(i3d, image3d_t, int4, i, xyzw, OWN3)
ACCESS(u1d, image1d_t, uint4, ui, x, OWN1)

KERNEL(u_buffer, image1d_buffer_t, uint4) { write_imageui(w, OWN1, read_imageui(a, 63 - OWN1) + get_image_width(a)); }

KERNEL(f_half, image2d_t, float4) {
  half4 pixel = read_imageh(a, edge, POINT.xy);
  out[I] = convert_float4(pixel);
  write_imageh(w, OWN2, pixel);
}

KERNEL(f_depth, image2d_depth_t, float) { write_imagef(w, OWN2, out[I] = read_imagef(a, s, POINT.xy)); }

KERNEL(i_facts, image2d_array_t, int4) {
  out[2 * I] = (int4)(get_image_dim(a), get_image_array_size(b), get_image_height(w));
  out[2 * I + 1] = (int4)(get_image_channel_order(a), get_image_channel_data_type(w), 0, 0);
}

KERNEL(f_facts, image3d_t, int4) { out[I] = get_image_dim(a) + get_image_depth(w); }

__attribute__((noinline)) float4 fetch(read_only image2d_t image, sampler_t s, float2 at) { return read_imagef(image, s, at); }

// Channels part, and leave a loop at different times with a pixel in hand.
KERNEL(f_divergent, image2d_t, float4) {
  float4 last = 0;
  for (int i = 0; i < I % 5; i++)
    last = fetch(a, s, POINT.xy + i);
  if (I % 3)
    write_imagef(w, OWN2, last);
  else
    out[I] = last + read_imagef(b, (int2)(1, 2));
}

kernel void u_update(read_write image2d_t a, global uint4 *out) {
  write_imageui(a, OWN2, read_imageui(a, OWN2) + 1);
  work_group_barrier(CLK_IMAGE_MEM_FENCE);
  out[I] = read_imageui(a, OWN2.yx);
}
