; Arguments and results of many types, more of them than registers carry, byval and sret.
%mixed = type { i8, float, i64, <2 x i16>, {} }
%big = type { [20 x i32] }

define %mixed @pack(i1 %flag, i8 %byte, half %h, i64 %long, <2 x i16> %pair, i33 %odd, <3 x float> %v, i128 %wide) {
  %b = select i1 %flag, i8 %byte, i8 9
  %f = fpext half %h to float
  %z = extractelement <3 x float> %v, i32 2
  %sum = fadd float %f, %z
  %odd64 = sext i33 %odd to i64
  %top = lshr i128 %wide, 70
  %top64 = trunc i128 %top to i64
  %l1 = add i64 %long, %odd64
  %l2 = xor i64 %l1, %top64
  %r0 = insertvalue %mixed undef, i8 %b, 0
  %r1 = insertvalue %mixed %r0, float %sum, 1
  %r2 = insertvalue %mixed %r1, i64 %l2, 2
  %r3 = insertvalue %mixed %r2, <2 x i16> %pair, 3
  ret %mixed %r3
}

define <16 x i32> @double(<16 x i32> %v) {
  %w = add <16 x i32> %v, %v
  ret <16 x i32> %w
}

define void @change(ptr sret(%big) %result, ptr byval(%big) %copy, i32 %i) {
  %p = getelementptr i32, ptr %copy, i32 %i
  store i32 77, ptr %p
  %all = load %big, ptr %copy
  store %big %all, ptr %result
  ret void
}

define double @same(double %x) {
  ret double %x
}

define i1 @is_odd(i32 %x) {
  %odd = trunc i32 %x to i1
  ret i1 %odd
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %from = alloca %big
  %to = alloca %big
  %id = call i32 @gen.local.id(i32 0)
  %flag = call i1 @is_odd(i32 %id)
  %minus = sub i32 0, %id
  %byte = trunc i32 %minus to i8
  %h = uitofp i32 %id to half
  %long = sext i32 %minus to i64
  %pair = bitcast i32 %minus to <2 x i16>
  %odd = sext i32 %minus to i33
  %id128 = zext i32 %id to i128
  %wide = shl i128 %id128, 90
  %m = call %mixed @pack(i1 %flag, i8 %byte, half %h, i64 %long, <2 x i16> %pair, i33 %odd, <3 x float> <float 1.0, float 2.0, float 0.5>, i128 %wide)
  %p0 = getelementptr [32 x i32], ptr addrspace(1) %out, i32 %id
  store %mixed %m, ptr addrspace(1) %p0

  %v = insertelement <16 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16>, i32 %id, i32 13
  %w = call <16 x i32> @double(<16 x i32> %v)
  %p8 = getelementptr i32, ptr addrspace(1) %p0, i32 8
  store <16 x i32> %w, ptr addrspace(1) %p8, align 4

  store %big zeroinitializer, ptr %from
  %i = urem i32 %id, 20
  call void @change(ptr sret(%big) %to, ptr byval(%big) %from, i32 %i)
  %pf = getelementptr i32, ptr %from, i32 %i
  %pt = getelementptr i32, ptr %to, i32 %i
  %old = load i32, ptr %pf
  %new = load i32, ptr %pt
  %change = sub i32 %new, %old
  %p24 = getelementptr i32, ptr addrspace(1) %p0, i32 24
  store i32 %change, ptr addrspace(1) %p24

  %d = bitcast i64 %long to double
  %e = call double @same(double %d)
  %p26 = getelementptr i32, ptr addrspace(1) %p0, i32 26
  store double %e, ptr addrspace(1) %p26
  ret void
}

declare i32 @gen.local.id(i32)
