; The callee writes to its own copy of a byval argument.
define i32 @clear_first(ptr byval(i64) align 8 %s) {
  store i16 0, ptr %s, align 8
  %r = load i32, ptr %s, align 8
  ret i32 %r
}
define spir_kernel void @k(ptr byval(i64) align 8 %s, ptr addrspace(1) %out) {
  %r = call i32 @clear_first(ptr byval(i64) align 8 %s)
  store i32 %r, ptr addrspace(1) %out, align 4
  ret void
}
; ---- becomes
define spir_kernel void @k(ptr byval(i64) align 8 %s, ptr addrspace(1) %out) {
  %1 = alloca i64, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %1, ptr align 8 %s, i64 8, i1 false)
  store i16 0, ptr %1, align 8
  %r = load i32, ptr %1, align 8
  store i32 %r, ptr addrspace(1) %out, align 4
  ret void
}
