; With "VCFunction" a kernel is one hardware thread, and its
; vectors are registers. The region read, the saturating add and
; the masked region write below are a single instruction: see the
; "bale" stage of the pipeline.

target triple = "spir64"

define spir_kernel void @brighten(ptr addrspace(1) %row, i16 %gain) "VCFunction" {
  %pixels = load <32 x i16>, ptr addrspace(1) %row, align 64
  %one = insertelement <16 x i16> poison, i16 %gain, i32 0
  %gains = shufflevector <16 x i16> %one, <16 x i16> poison, <16 x i32> zeroinitializer

  ; 16 elements, 2 apart, from byte 0
  %even = call <16 x i16> @llvm.genx.rdregioni(
      <32 x i16> %pixels, i32 0, i32 16, i32 2, i16 0, i32 undef)
  %lit = icmp sgt <16 x i16> %even, splat (i16 8)
  %bright = call <16 x i16> @llvm.genx.ssadd.sat(<16 x i16> %even, <16 x i16> %gains)
  %new = call <32 x i16> @llvm.genx.wrregioni(<32 x i16> %pixels,
      <16 x i16> %bright, i32 0, i32 16, i32 2, i16 0, i32 undef, <16 x i1> %lit)

  store <32 x i16> %new, ptr addrspace(1) %row, align 64
  ret void
}
