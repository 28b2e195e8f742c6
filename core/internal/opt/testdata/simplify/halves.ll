; The pieces of emulated 64-bit arithmetic fold where a half is known.
define i32 @f(i32 %x, i32 %y) {
  %wide = zext i32 %x to i64
  %zero = call i32 @gen.high.i64(i64 %wide)
  %carry = call i32 @gen.carry(i32 %zero, i32 %y)
  %top = call i32 @gen.umul.high.i32(i32 %y, i32 16)
  %sum = add i32 %top, %carry
  %pair = call i64 @gen.pair.i64(i32 %sum, i32 %x)
  %r = call i32 @gen.low.i64(i64 %pair)
  ret i32 %r
}
declare i32 @gen.high.i64(i64)
declare i32 @gen.low.i64(i64)
declare i64 @gen.pair.i64(i32, i32)
declare i32 @gen.carry(i32, i32)
declare i32 @gen.umul.high.i32(i32, i32)
; ---- becomes
define i32 @f(i32 %x, i32 %y) {
  %top = lshr i32 %y, 28
  ret i32 %top
}
