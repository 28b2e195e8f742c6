; A compute shader is a kernel without arguments: an address space names each buffer.
; Each group of 16 reverses its part of buffer 0, by way of shared memory.
@ThreadGroupSize_X = constant i32 16
@shared = internal addrspace(3) global [16 x i32] undef

define void @reverse() "genplay-stage"="compute" {
  %group = call i32 @llvm.genx.GenISA.DCL.SystemValue.i32(i32 14)
  %id = call i32 @llvm.genx.GenISA.DCL.SystemValue.i32(i32 17)
  %at = getelementptr [16 x i32], ptr addrspace(131072) null, i32 %group, i32 %id
  %value = load i32, ptr addrspace(131072) %at
  %own = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  store i32 %value, ptr addrspace(3) %own
  call void @llvm.genx.GenISA.threadgroupbarrier()
  %opposite = sub i32 15, %id
  %other = getelementptr i32, ptr addrspace(3) @shared, i32 %opposite
  %swapped = load i32, ptr addrspace(3) %other
  store i32 %swapped, ptr addrspace(131072) %at
  ret void
}

declare i32 @llvm.genx.GenISA.DCL.SystemValue.i32(i32)
declare void @llvm.genx.GenISA.threadgroupbarrier()
