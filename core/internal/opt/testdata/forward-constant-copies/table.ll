; Only the copy that is never changed is read from the constant.
@table = addrspace(2) constant [2 x i32] [i32 5, i32 7], align 4
define i32 @f(i64 %offset) {
  %kept = alloca [2 x i32], align 4
  %changed = alloca [2 x i32], align 4
  call void @llvm.memcpy.p0.p2.i64(ptr %kept, ptr addrspace(2) @table, i64 8, i1 false)
  call void @llvm.memcpy.p0.p2.i64(ptr %changed, ptr addrspace(2) @table, i64 8, i1 false)
  store i32 0, ptr %changed, align 4
  %p = getelementptr i8, ptr %kept, i64 %offset
  %q = getelementptr i8, ptr %changed, i64 %offset
  %x = load i32, ptr %p, align 4
  %y = load i32, ptr %q, align 4
  %r = add i32 %x, %y
  ret i32 %r
}
declare void @llvm.memcpy.p0.p2.i64(ptr, ptr addrspace(2), i64, i1)
; ---- becomes
define i32 @f(i64 %offset) {
  %changed = alloca [2 x i32], align 4
  call void @llvm.memcpy.p0.p2.i64(ptr %changed, ptr addrspace(2) @table, i64 8, i1 false)
  store i32 0, ptr %changed, align 4
  %q = getelementptr i8, ptr %changed, i64 %offset
  %1 = getelementptr i8, ptr addrspace(2) @table, i64 %offset
  %x = load i32, ptr addrspace(2) %1, align 4
  %y = load i32, ptr %q, align 4
  %r = add i32 %x, %y
  ret i32 %r
}
