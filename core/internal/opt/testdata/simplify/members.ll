; Members come from where they were made, and loads from constant variables fold.
@table = addrspace(2) constant { i8, [2 x i16] } { i8 1, [2 x i16] [i16 2, i16 3] }, align 2
define float @shuffled(<2 x float> %v, float %x) {
  %with = insertelement <2 x float> %v, float %x, i32 0
  %swapped = shufflevector <2 x float> %with, <2 x float> undef, <2 x i32> <i32 1, i32 0>
  %r = extractelement <2 x float> %swapped, i32 1
  ret float %r
}
define i32 @two_entries() {
  %p = getelementptr i8, ptr addrspace(2) @table, i64 2
  %r = load i32, ptr addrspace(2) %p, align 2
  ret i32 %r
}
; ---- becomes
define float @shuffled(<2 x float> %v, float %x) {
  ret float %x
}
define i32 @two_entries() {
  ret i32 196610
}
