; Count bytes into 256 bins. An atomic is one message: the
; memory port does the adding. Point at the last two numbers
; of a send to see what it asks for. There are two kernels.

target triple = "spir64"

define spir_kernel void @count(ptr addrspace(1) %bytes,
                               ptr addrspace(1) %bins) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %p = getelementptr i8, ptr addrspace(1) %bytes, i64 %i
  %byte = load i8, ptr addrspace(1) %p
  %k = zext i8 %byte to i64
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %k
  %old = atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  ret void
}

define spir_kernel void @clear(ptr addrspace(1) %bins) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %i
  store i32 0, ptr addrspace(1) %bin
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
