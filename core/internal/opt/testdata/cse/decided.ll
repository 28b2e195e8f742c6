; Below a branch its condition is known, however it is spelled again.
define i32 @f(i32 %x) {
entry:
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %then, label %join
then:
  %again = icmp eq i32 %x, 0
  %one = zext i1 %again to i32
  br label %join
join:
  %n = phi i32 [ %one, %then ], [ 2, %entry ]
  %r = select i1 %zero, i32 %n, i32 %x
  ret i32 %r
}
; ---- becomes
define i32 @f(i32 %x) {
entry:
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %then, label %join

then:
  %one = zext i1 true to i32
  br label %join

join:
  %n = phi i32 [ 2, %entry ], [ %one, %then ]
  %r = select i1 %zero, i32 %n, i32 %x
  ret i32 %r
}
