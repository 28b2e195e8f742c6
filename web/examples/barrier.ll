; A work-group of 64 reverses its values through shared local
; memory. The group is several threads, so a barrier must
; stand between the writes and the reads.

target triple = "spir64"

@tile = internal addrspace(3) global [64 x i32] undef

define spir_kernel void @reverse(ptr addrspace(1) %data)
    !reqd_work_group_size !0 {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %me = call spir_func i64 @_Z12get_local_idj(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %data, i64 %i
  %mine = load i32, ptr addrspace(1) %p
  %to = getelementptr i32, ptr addrspace(3) @tile, i64 %me
  store i32 %mine, ptr addrspace(3) %to

  call spir_func void @_Z7barrierj(i32 1)

  %you = sub i64 63, %me
  %at = getelementptr i32, ptr addrspace(3) @tile, i64 %you
  %yours = load i32, ptr addrspace(3) %at
  store i32 %yours, ptr addrspace(1) %p
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func void @_Z7barrierj(i32) convergent

!0 = !{i32 64, i32 1, i32 1}
