; A size_t counter below a 32-bit bound, and an index of which only the low half is read.
define i32 @f(i32 %n, i64 %stride) {
entry:
  %bound = zext i32 %n to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %bound
  br i1 %more, label %loop, label %done
done:
  %index = mul i64 %i, %stride
  %r = trunc i64 %index to i32
  ret i32 %r
}
; ---- becomes
define i32 @f(i32 %n, i64 %stride) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  %0 = trunc i64 %stride to i32
  %index = mul i32 %i, %0
  %index.1 = zext i32 %index to i64
  %r = trunc i64 %index.1 to i32
  ret i32 %r
}
