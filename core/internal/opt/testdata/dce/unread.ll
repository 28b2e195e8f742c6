; A cycle of phis and a variable that is only written both go.
define void @f(i1 %c, ptr %p) {
entry:
  %unread = alloca [4 x i32], align 4
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 4
  %q = getelementptr i8, ptr %unread, i64 %i
  store i32 1, ptr %q, align 4
  %kept = load volatile i32, ptr %p, align 4
  br i1 %c, label %loop, label %done
done:
  ret void
}
; ---- becomes
define void @f(i1 %c, ptr %p) {
entry:
  br label %loop

loop:
  %kept = load volatile i32, ptr %p, align 4
  br i1 %c, label %loop, label %done

done:
  ret void
}
