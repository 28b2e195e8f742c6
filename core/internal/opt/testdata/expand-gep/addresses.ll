; Indexes become scaled i64 offsets, the constant part last, and constant expressions become instructions.
%S = type { i8, [4 x <3 x float>] }
@g = addrspace(1) global [4 x i32] zeroinitializer, align 4
define ptr addrspace(1) @member(ptr addrspace(1) %p, i32 %i, i64 %j) {
  %q = getelementptr inbounds %S, ptr addrspace(1) %p, i32 %i, i32 1, i64 %j, i32 2
  ret ptr addrspace(1) %q
}
define ptr addrspace(1) @in_phi(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi ptr addrspace(1) [ getelementptr ([4 x i32], ptr addrspace(1) @g, i64 0, i64 3), %then ], [ @g, %entry ]
  ret ptr addrspace(1) %p
}
define <2 x ptr> @vector(ptr %p, <2 x i64> %i) {
  %q = getelementptr i16, ptr %p, <2 x i64> %i
  ret <2 x ptr> %q
}
; ---- becomes
define ptr addrspace(1) @member(ptr addrspace(1) %p, i32 %i, i64 %j) {
  %1 = sext i32 %i to i64
  %2 = mul i64 %1, 80
  %3 = getelementptr i8, ptr addrspace(1) %p, i64 %2
  %4 = mul i64 %j, 16
  %5 = getelementptr i8, ptr addrspace(1) %3, i64 %4
  %q = getelementptr i8, ptr addrspace(1) %5, i64 24
  ret ptr addrspace(1) %q
}
define ptr addrspace(1) @in_phi(i1 %c) {
entry:
  br i1 %c, label %then, label %join

then:
  %0 = getelementptr i8, ptr addrspace(1) @g, i64 12
  br label %join

join:
  %p = phi ptr addrspace(1) [ @g, %entry ], [ %0, %then ]
  ret ptr addrspace(1) %p
}
define <2 x ptr> @vector(ptr %p, <2 x i64> %i) {
  %1 = extractelement <2 x i64> %i, i32 0
  %2 = mul i64 %1, 2
  %3 = getelementptr i8, ptr %p, i64 %2
  %4 = extractelement <2 x i64> %i, i32 1
  %5 = mul i64 %4, 2
  %6 = getelementptr i8, ptr %p, i64 %5
  %7 = insertelement <2 x ptr> undef, ptr %3, i32 0
  %q = insertelement <2 x ptr> %7, ptr %6, i32 1
  ret <2 x ptr> %q
}
