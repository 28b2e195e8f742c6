; One thread turns 8 rows of 4 into 4 rows of 8. The transpose is
; a region with rows 1 apart and elements 4 apart, which is cut
; into the pieces that an instruction can read.

target triple = "spir64"

define spir_kernel void @transpose(ptr addrspace(1) %tile) "VCFunction" {
  %rows = load <32 x i32>, ptr addrspace(1) %tile, align 64
  %columns = call <32 x i32> @llvm.genx.rdregioni(
      <32 x i32> %rows, i32 1, i32 8, i32 4, i16 0, i32 undef)
  store <32 x i32> %columns, ptr addrspace(1) %tile, align 64
  ret void
}
