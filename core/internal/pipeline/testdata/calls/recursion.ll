; Direct and mutual recursion to a different depth in each channel, with a private array in each frame.
define i32 @fib(i32 %n) {
  %small = icmp ult i32 %n, 2
  br i1 %small, label %base, label %step
base:
  ret i32 %n
step:
  %n1 = sub i32 %n, 1
  %n2 = sub i32 %n, 2
  %a = call i32 @fib(i32 %n1)
  %b = call i32 @fib(i32 %n2)
  %sum = add i32 %a, %b
  ret i32 %sum
}

define i32 @ping(i32 %n, ptr %outer) {
  %own = alloca [40 x i32]
  %p = getelementptr i32, ptr %own, i32 %n
  %seen = load i32, ptr %outer
  %next = add i32 %seen, %n
  store i32 %next, ptr %p
  %last = icmp eq i32 %n, 0
  br i1 %last, label %done, label %more
more:
  call void @pong(i32 %n, ptr %p)
  br label %done
done:
  %kept = load i32, ptr %p
  ret i32 %kept
}

define void @pong(i32 %n, ptr %outer) {
  %n1 = sub i32 %n, 1
  %x = call i32 @ping(i32 %n1, ptr %outer)
  %y = call i32 @triple(i32 %x)
  store i32 %y, ptr %outer
  ret void
}

define i32 @triple(i32 %x) {
  %y = mul i32 %x, 3
  ret i32 %y
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @gen.local.id(i32 0)
  %seed = alloca i32
  store i32 %id, ptr %seed
  %n = urem i32 %id, 7
  %a = call i32 @fib(i32 %n)
  %depth = lshr i32 %id, 1
  %b = call i32 @ping(i32 %depth, ptr %seed)
  %sum = add i32 %a, %b
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %p
  ret void
}

declare i32 @gen.local.id(i32)
