; Variables are cut where their accesses start and end, whatever their declared type.
define i16 @union(float %x) {
  %u = alloca { float }, align 4
  store float %x, ptr %u, align 4
  %p = getelementptr i8, ptr %u, i64 2
  %upper = load i16, ptr %p, align 2
  ret i16 %upper
}
define <2 x float> @element(<2 x float> %v, float %x) {
  %a = alloca <2 x float>, align 8
  store <2 x float> %v, ptr %a, align 8
  %p = getelementptr i8, ptr %a, i64 4
  store float %x, ptr %p, align 4
  %r = load <2 x float>, ptr %a, align 8
  ret <2 x float> %r
}
define void @copied(ptr addrspace(1) %out, float %x) {
  %s = alloca { i32, float }, align 4
  call void @llvm.memset.p0.i64(ptr align 4 %s, i8 0, i64 8, i1 false)
  %p = getelementptr i8, ptr %s, i64 4
  store float %x, ptr %p, align 4
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) align 4 %out, ptr align 4 %s, i64 8, i1 false)
  ret void
}
define i32 @through_stored_pointer(i32 %x) {
  %result = alloca i32, align 4
  %holder = alloca ptr addrspace(4), align 8
  %generic = addrspacecast ptr %result to ptr addrspace(4)
  store ptr addrspace(4) %generic, ptr %holder, align 8
  %p = load ptr addrspace(4), ptr %holder, align 8
  store i32 %x, ptr addrspace(4) %p, align 4
  %r = load i32, ptr %result, align 4
  ret i32 %r
}
define i32 @indexed_stays(i64 %offset) {
  %a = alloca [64 x i32], align 4
  store i32 1, ptr %a, align 4
  %p = getelementptr i8, ptr %a, i64 %offset
  %r = load i32, ptr %p, align 4
  ret i32 %r
}
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p1.p0.i64(ptr addrspace(1), ptr, i64, i1)
; ---- becomes
define i16 @union(float %x) {
  %1 = bitcast float %x to i32
  %2 = lshr i32 %1, 16
  %3 = trunc i32 %2 to i16
  ret i16 %3
}
define <2 x float> @element(<2 x float> %v, float %x) {
  %1 = extractelement <2 x float> %v, i32 0
  %2 = insertelement <2 x float> undef, float %1, i32 0
  %r = insertelement <2 x float> %2, float %x, i32 1
  ret <2 x float> %r
}
define void @copied(ptr addrspace(1) %out, float %x) {
  store i32 0, ptr addrspace(1) %out, align 4
  %1 = getelementptr i8, ptr addrspace(1) %out, i64 4
  store float %x, ptr addrspace(1) %1, align 4
  ret void
}
define i32 @through_stored_pointer(i32 %x) {
  ret i32 %x
}
define i32 @indexed_stays(i64 %offset) {
  %a = alloca [64 x i32], align 4
  store i32 1, ptr %a, align 4
  %p = getelementptr i8, ptr %a, i64 %offset
  %r = load i32, ptr %p, align 4
  ret i32 %r
}
