; Integers and floats multiply. A double must round correctly, and so still divides.
define i32 @unsigned(i32 %x) {
  %r = udiv i32 %x, 7
  ret i32 %r
}
define i32 @signed(i32 %x) {
  %r = srem i32 %x, 3
  ret i32 %r
}
define float @float(float %x) {
  %r = fdiv float %x, 255.0
  ret float %r
}
define double @double(double %x) {
  %r = fdiv double %x, 255.0
  ret double %r
}
; ---- becomes
define i32 @unsigned(i32 %x) {
  %1 = call i32 @gen.umul.high.i32(i32 %x, i32 613566757)
  %2 = sub i32 %x, %1
  %3 = lshr i32 %2, 1
  %4 = add i32 %3, %1
  %r = lshr i32 %4, 2
  ret i32 %r
}
define i32 @signed(i32 %x) {
  %1 = call i32 @gen.smul.high.i32(i32 %x, i32 1431655766)
  %2 = ashr i32 %1, 0
  %3 = lshr i32 %x, 31
  %4 = add i32 %2, %3
  %5 = mul i32 %4, 3
  %r = sub i32 %x, %5
  ret i32 %r
}
define float @float(float %x) {
  %r = fmul float %x, 0x3F70101020000000
  ret float %r
}
define double @double(double %x) {
  %r = fdiv double %x, 255.0
  ret double %r
}
