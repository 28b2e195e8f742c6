; A pointer that steps round a loop keeps its surface. One that may be either buffer is flat.
; result: _ 526 _ 228 _ 234 _ 560
define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(3) %l, i32 %n) {
entry:
  %id = call i32 @gen.local.id(i32 0)
  %wide = zext i32 %id to i64
  %top = shl i64 %wide, 32
  %next = add i64 %top, 4294967296
  %index = ashr exact i64 %next, 30
  %start = getelementptr i8, ptr addrspace(1) %b, i64 %index
  br label %loop
loop:
  %p = phi ptr addrspace(1) [ %start, %entry ], [ %q, %loop ]
  %i = phi i64 [ 20, %entry ], [ %j, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %both, %loop ]
  %count = phi i32 [ %n, %entry ], [ %left, %loop ]
  %x = load i32, ptr addrspace(1) %p
  %r = getelementptr i32, ptr addrspace(1) %b, i64 %i
  %y = load i32, ptr addrspace(1) %r
  %one = add i32 %sum, %x
  %both = xor i32 %one, %y
  %q = getelementptr i32, ptr addrspace(1) %p, i64 2
  %j = add i64 %i, -3
  %left = sub i32 %count, 1
  %more = icmp ne i32 %left, 0
  br i1 %more, label %loop, label %done
done:
  %odd = trunc i32 %id to i1
  %far = getelementptr i8, ptr addrspace(1) %b, i64 128
  %either = select i1 %odd, ptr addrspace(1) %a, ptr addrspace(1) %far
  %out = getelementptr i32, ptr addrspace(1) %either, i64 %wide
  store i32 %both, ptr addrspace(1) %out
  ret void
}

declare i32 @gen.local.id(i32)
