; Identities, constants gathered outermost, and what ranges decide.
define i32 @constants_meet(i32 %x) {
  %a = add i32 3, %x
  %b = mul i32 %a, 4
  %c = sub i32 %b, 2
  ret i32 %c
}
define i32 @local_id_is_small() {
  %id = call i32 @gen.local.id(i32 0)
  %masked = and i32 %id, 65535
  %r = srem i32 %masked, 16
  ret i32 %r
}
define i64 @int_index(i64 %x) {
  %up = shl i64 %x, 32
  %next = add i64 %up, 4294967296
  %r = ashr exact i64 %next, 30
  ret i64 %r
}
define i1 @truth_through_int(i32 %x, i32 %y) {
  %less = icmp slt i32 %x, %y
  %int = zext i1 %less to i32
  %r = icmp eq i32 %int, 0
  ret i1 %r
}
define i32 @minimum(i32 %x, i32 %y) {
  %more = icmp sgt i32 %x, %y
  %r = select i1 %more, i32 %y, i32 %x
  ret i32 %r
}
define i32 @division_by_zero_stays() {
  %r = udiv i32 1, 0
  ret i32 %r
}
declare i32 @gen.local.id(i32)
; ---- becomes
define i32 @constants_meet(i32 %x) {
  %1 = shl i32 %x, 2
  %c = add i32 %1, 10
  ret i32 %c
}
define i32 @local_id_is_small() {
  %id = call i32 @gen.local.id(i32 0)
  %r = and i32 %id, 15
  ret i32 %r
}
define i64 @int_index(i64 %x) {
  %1 = trunc i64 %x to i32
  %2 = add i32 %1, 1
  %3 = sext i32 %2 to i64
  %r = shl i64 %3, 2
  ret i64 %r
}
define i1 @truth_through_int(i32 %x, i32 %y) {
  %r = icmp sge i32 %x, %y
  ret i1 %r
}
define i32 @minimum(i32 %x, i32 %y) {
  %r = call i32 @llvm.smin.i32(i32 %x, i32 %y)
  ret i32 %r
}
define i32 @division_by_zero_stays() {
  %r = udiv i32 1, 0
  ret i32 %r
}
