; Unrolling makes the indexes constant, and the array goes.
define i32 @f(i32 %x) {
entry:
  %powers = alloca [3 x i32], align 4
  br label %loop
loop:
  %offset = phi i64 [ 0, %entry ], [ %next, %loop ]
  %power = phi i32 [ %x, %entry ], [ %higher, %loop ]
  %higher = mul i32 %power, %x
  %p = getelementptr i8, ptr %powers, i64 %offset
  store i32 %higher, ptr %p, align 4
  %next = add i64 %offset, 4
  %more = icmp ult i64 %next, 12
  br i1 %more, label %loop, label %done
done:
  %first = load i32, ptr %powers, align 4
  %r = add i32 %first, %higher
  ret i32 %r
}
; ---- becomes
define i32 @f(i32 %x) {
entry:
  %higher = mul i32 %x, %x
  %higher.1 = mul i32 %higher, %x
  %higher.2 = mul i32 %higher.1, %x
  %r = add i32 %higher, %higher.2
  ret i32 %r
}
