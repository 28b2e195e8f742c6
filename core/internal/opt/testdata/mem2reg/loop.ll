; Only the counter needs a phi: the temporary is dead at the header, and the volatile stays in memory.
define i32 @f(i32 %n) {
entry:
  %i = alloca i32, align 4
  %temporary = alloca i32, align 4
  %watched = alloca i32, align 4
  store i32 0, ptr %i, align 4
  br label %head
head:
  %now = load i32, ptr %i, align 4
  %more = icmp slt i32 %now, %n
  br i1 %more, label %body, label %done
body:
  store i32 %now, ptr %temporary, align 4
  store volatile i32 %now, ptr %watched, align 4
  %t = load i32, ptr %temporary, align 4
  %next = add i32 %t, 1
  store i32 %next, ptr %i, align 4
  br label %head
done:
  %last = load i32, ptr %i, align 4
  ret i32 %last
}
; ---- becomes
define i32 @f(i32 %n) {
entry:
  %watched = alloca i32, align 4
  br label %head

head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done

body:
  store volatile i32 %i, ptr %watched, align 4
  %next = add i32 %i, 1
  br label %head

done:
  ret i32 %i
}
