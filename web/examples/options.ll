; A front end passes options in !IGCMetadata. These round
; upward, flush denormals, and let a product and a sum fuse
; into one mad. Run it: each square is a little too large.
; The Options menu sets the same fields from outside.
target triple = "spir64"

define spir_kernel void @square(ptr addrspace(1) %xs,
                                float %tiny) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %p = getelementptr float, ptr addrspace(1) %xs, i64 %i
  %x = load float, ptr addrspace(1) %p
  %square = fmul float %x, %x
  %sum = fadd float %square, %tiny
  store float %sum, ptr addrspace(1) %p
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)

!IGCMetadata = !{!0}
!0 = !{!"ModuleMD", !1}
!1 = !{!"compOpt", !2, !3, !4}
!2 = !{!"FloatRoundingMode", i32 1}
!3 = !{!"DenormsAreZero", i1 true}
!4 = !{!"MadEnable", i1 true}
