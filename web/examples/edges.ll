; Finding edges: the sampler reads an image, and typed messages write one.
; Press Run to see both as pictures.

target triple = "spir64"

define spir_kernel void @edges(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x64 = call i64 @_Z13get_global_idj(i32 0)
  %y64 = call i64 @_Z13get_global_idj(i32 1)
  %x = trunc i64 %x64 to i32
  %y = trunc i64 %y64 to i32
  %column = insertelement <2 x i32> poison, i32 %x, i32 0
  %here = insertelement <2 x i32> %column, i32 %y, i32 1
  %before = sub <2 x i32> %here, <i32 1, i32 1>

  ; 18 is CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST.
  %sampler = call ptr addrspace(2) @__translate_sampler_initializer(i32 18)
  %a = call <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(
      ptr addrspace(1) %in, ptr addrspace(2) %sampler, <2 x i32> %here)
  %b = call <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(
      ptr addrspace(1) %in, ptr addrspace(2) %sampler, <2 x i32> %before)

  %step = fsub <4 x float> %a, %b
  %edge = call <4 x float> @llvm.fabs.v4f32(<4 x float> %step)
  call void @_Z12write_imagef14ocl_image2d_woDv2_iDv4_f(
      ptr addrspace(1) %out, <2 x i32> %here, <4 x float> %edge)
  ret void
}

declare i64 @_Z13get_global_idj(i32)
declare ptr addrspace(2) @__translate_sampler_initializer(i32)
declare <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(
    ptr addrspace(1), ptr addrspace(2), <2 x i32>)
declare void @_Z12write_imagef14ocl_image2d_woDv2_iDv4_f(
    ptr addrspace(1), <2 x i32>, <4 x float>)
declare <4 x float> @llvm.fabs.v4f32(<4 x float>)
