; A private pointer may lead to a program-scope variable.
; result: 33 16 33 16 33 16 33 16
@literal = constant [2 x i32] [i32 11, i32 22]

define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(3) %l, i32 %n) {
  %own = alloca i32
  store i32 %n, ptr %own
  %id = call i32 @gen.local.id(i32 0)
  %odd = trunc i32 %id to i1
  %p = select i1 %odd, ptr %own, ptr getelementptr (i32, ptr @literal, i64 1)
  %x = load i32, ptr %p
  %y = load i32, ptr @literal
  %sum = add i32 %x, %y
  %out = getelementptr i32, ptr addrspace(1) %a, i32 %id
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

declare i32 @gen.local.id(i32)
