; A small array with a computed index becomes selects.
define float @f(float %x, float %y, float %z, i64 %i) {
  %a = alloca [3 x float], align 4
  %second = getelementptr i8, ptr %a, i64 4
  %third = getelementptr i8, ptr %a, i64 8
  store float %x, ptr %a, align 4
  store float %y, ptr %second, align 4
  store float %z, ptr %third, align 4
  %offset = shl i64 %i, 2
  %p = getelementptr i8, ptr %a, i64 %offset
  %r = load float, ptr %p, align 4
  ret float %r
}
; ---- becomes
define float @f(float %x, float %y, float %z, i64 %i) {
  %offset = shl i64 %i, 2
  %1 = trunc i64 %offset to i32
  %2 = add i32 0, %1
  %3 = icmp eq i32 %2, 0
  %4 = select i1 %3, float %x, float undef
  %5 = icmp eq i32 %2, 4
  %6 = select i1 %5, float %y, float %4
  %7 = icmp eq i32 %2, 8
  %r = select i1 %7, float %z, float %6
  ret float %r
}
