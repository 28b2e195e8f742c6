; y = a * x + y. The text describes one work-item, but each
; instruction serves 8, 16 or 32 of them, one per channel.
; Pick another SIMD width and watch the (16|M0) column.

target triple = "spir64"

define spir_kernel void @saxpy(float %a,
                               ptr addrspace(1) %xs,
                               ptr addrspace(1) %ys) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %px = getelementptr float, ptr addrspace(1) %xs, i64 %i
  %py = getelementptr float, ptr addrspace(1) %ys, i64 %i
  %x = load float, ptr addrspace(1) %px
  %y = load float, ptr addrspace(1) %py
  %sum = call float @llvm.fmuladd.f32(float %a, float %x,
                                      float %y)
  store float %sum, ptr addrspace(1) %py
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
declare float @llvm.fmuladd.f32(float, float, float)
