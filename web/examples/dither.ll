; Ordered dithering: compare each pixel with a table entry.
; Edit anything. Point at a line to see what it became.

target triple = "spir64"

@bayer = addrspace(2) constant [16 x i16] [
  i16 0,  i16 8,  i16 2,  i16 10,
  i16 12, i16 4,  i16 14, i16 6,
  i16 3,  i16 11, i16 1,  i16 9,
  i16 15, i16 7,  i16 13, i16 5]
@inks = addrspace(2) constant [2 x float] [
  float 0.125, float 0.875]

define spir_kernel void @dither(ptr addrspace(1) %image,
                                i32 %width) {
  %x64 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %y64 = call spir_func i64 @_Z13get_global_idj(i32 1)
  %x = trunc i64 %x64 to i32
  %y = trunc i64 %y64 to i32

  %row = mul i32 %y, %width
  %i = add i32 %row, %x
  %p = getelementptr float, ptr addrspace(1) %image, i32 %i
  %grey = load float, ptr addrspace(1) %p

  %u = and i32 %x, 3
  %y4 = shl i32 %y, 2
  %v = and i32 %y4, 12
  %cell = or i32 %v, %u
  %q = getelementptr i16, ptr addrspace(2) @bayer, i32 %cell
  %rank = load i16, ptr addrspace(2) %q
  %limit = uitofp i16 %rank to float

  %level = fmul float %grey, 16.0
  %lit = fcmp ogt float %level, %limit
  %k = zext i1 %lit to i32
  %r = getelementptr float, ptr addrspace(2) @inks, i32 %k
  %ink = load float, ptr addrspace(2) %r
  store float %ink, ptr addrspace(1) %p
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
