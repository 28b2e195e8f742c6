; Only rewrites that keep every bit.
define float @plus_zero_stays(float %x) {
  %r = fadd float %x, 0.0
  ret float %r
}
define float @widened(float %x) {
  %wide = fpext float %x to double
  %half = fdiv double %wide, 2.0
  %r = fptrunc double %half to float
  ret float %r
}
define float @inexact_constant_stays(float %x) {
  %wide = fpext float %x to double
  %tenth = fmul double %wide, 0.1
  %r = fptrunc double %tenth to float
  ret float %r
}
define i1 @compared_with_inexact(float %x) {
  %wide = fpext float %x to double
  %r = fcmp ogt double %wide, 0.1
  ret i1 %r
}
define float @one_nan() {
  %r = fsub float 0x7FF0000000000000, 0x7FF0000000000000
  ret float %r
}
; ---- becomes
define float @plus_zero_stays(float %x) {
  %r = fadd float %x, 0.0
  ret float %r
}
define float @widened(float %x) {
  %r = fmul float %x, 0.5
  ret float %r
}
define float @inexact_constant_stays(float %x) {
  %wide = fpext float %x to double
  %tenth = fmul double %wide, 0.1
  %r = fptrunc double %tenth to float
  ret float %r
}
define i1 @compared_with_inexact(float %x) {
  %r = fcmp oge float %x, 0x3FB99999A0000000
  ret i1 %r
}
define float @one_nan() {
  ret float 0x7FF8000000000000
}
