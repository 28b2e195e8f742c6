; The test is copied in front of the loop, and the value that leaves gets a phi.
define i32 @f(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 1, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = shl i32 %i, 1
  br label %head
done:
  ret i32 %i
}
; ---- becomes
define i32 @f(i32 %n) {
entry:
  br label %0

0:
  br label %head

head:
  %more = icmp slt i32 1, %n
  br i1 %more, label %body, label %done

body:
  %i = phi i32 [ 1, %head ], [ %i.1, %head.1 ]
  %next = shl i32 %i, 1
  br label %head.1

head.1:
  %i.1 = phi i32 [ %next, %body ]
  %more.1 = icmp slt i32 %i.1, %n
  br i1 %more.1, label %body, label %done

done:
  %i.2 = phi i32 [ 1, %head ], [ %i.1, %head.1 ]
  ret i32 %i.2
}
