; Each return of a callee becomes an operand of a phi, and its variables move to the entry.
define i32 @clamp(i32 %x) noinline optnone {
entry:
  %slot = alloca i32, align 4
  store i32 %x, ptr %slot, align 4
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %low, label %high
low:
  ret i32 0
high:
  %y = load i32, ptr %slot, align 4
  ret i32 %y
}
define i32 @twice(i32 %x) {
  %a = call i32 @clamp(i32 %x)
  %b = add i32 %a, %a
  ret i32 %b
}
define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
entry:
  %r = call i32 @twice(i32 %x)
  store i32 %r, ptr addrspace(1) %out, align 4
  ret void
}
; ---- becomes
define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
entry:
  %slot = alloca i32, align 4
  br label %entry.1

entry.1:
  store i32 %x, ptr %slot, align 4
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %low, label %high

low:
  br label %0

high:
  %y = load i32, ptr %slot, align 4
  br label %0

0:
  %1 = phi i32 [ 0, %low ], [ %y, %high ]
  %b = add i32 %1, %1
  store i32 %b, ptr addrspace(1) %out, align 4
  ret void
}
