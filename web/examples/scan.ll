; Prefix sums of 16 integers in four steps. Each adds the last sum
; of every lower half, repeated by a stride of 0, to the half above
; it. All four write the same registers.

target triple = "spir64"

define spir_kernel void @scan(ptr addrspace(1) %data) "VCFunction" {
  %x1 = load <16 x i32>, ptr addrspace(1) %data, align 64

  %upper1 = call <8 x i32> @llvm.genx.rdregioni(
      <16 x i32> %x1, i32 2, i32 1, i32 1, i16 4, i32 undef)
  %last1 = call <8 x i32> @llvm.genx.rdregioni(
      <16 x i32> %x1, i32 2, i32 1, i32 0, i16 0, i32 undef)
  %sum1 = add <8 x i32> %upper1, %last1
  %x2 = call <16 x i32> @llvm.genx.wrregioni(<16 x i32> %x1,
      <8 x i32> %sum1, i32 2, i32 1, i32 1, i16 4, i32 undef, i1 true)

  %upper2 = call <8 x i32> @llvm.genx.rdregioni(
      <16 x i32> %x2, i32 4, i32 2, i32 1, i16 8, i32 undef)
  %last2 = call <8 x i32> @llvm.genx.rdregioni(
      <16 x i32> %x2, i32 4, i32 2, i32 0, i16 4, i32 undef)
  %sum2 = add <8 x i32> %upper2, %last2
  %x4 = call <16 x i32> @llvm.genx.wrregioni(<16 x i32> %x2,
      <8 x i32> %sum2, i32 4, i32 2, i32 1, i16 8, i32 undef, i1 true)

  %upper4 = call <8 x i32> @llvm.genx.rdregioni(
      <16 x i32> %x4, i32 8, i32 4, i32 1, i16 16, i32 undef)
  %last4 = call <8 x i32> @llvm.genx.rdregioni(
      <16 x i32> %x4, i32 8, i32 4, i32 0, i16 12, i32 undef)
  %sum4 = add <8 x i32> %upper4, %last4
  %x8 = call <16 x i32> @llvm.genx.wrregioni(<16 x i32> %x4,
      <8 x i32> %sum4, i32 8, i32 4, i32 1, i16 16, i32 undef, i1 true)

  %upper8 = call <8 x i32> @llvm.genx.rdregioni(
      <16 x i32> %x8, i32 16, i32 8, i32 1, i16 32, i32 undef)
  %last8 = call <8 x i32> @llvm.genx.rdregioni(
      <16 x i32> %x8, i32 16, i32 8, i32 0, i16 28, i32 undef)
  %sum8 = add <8 x i32> %upper8, %last8
  %x16 = call <16 x i32> @llvm.genx.wrregioni(<16 x i32> %x8,
      <8 x i32> %sum8, i32 16, i32 8, i32 1, i16 32, i32 undef, i1 true)

  store <16 x i32> %x16, ptr addrspace(1) %data, align 64
  ret void
}
