; One step of a 64-bit random number generator. skl has
; 64-bit integers; tgllp builds them from 32-bit halves.
; Switch the target and compare.

target triple = "spir64"

define spir_kernel void @advance(ptr addrspace(1) %seeds) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %p = getelementptr i64, ptr addrspace(1) %seeds, i64 %i
  %seed = load i64, ptr addrspace(1) %p
  %scaled = mul i64 %seed, 6364136223846793005
  %moved = add i64 %scaled, 1442695040888963407
  %high = lshr i64 %moved, 29
  %mixed = xor i64 %moved, %high
  store i64 %mixed, ptr addrspace(1) %p
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
