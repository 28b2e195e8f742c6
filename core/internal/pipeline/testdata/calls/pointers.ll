; Pointers from an initializer and from code, different in each channel, to functions that read program-scope data.
@table = addrspace(2) constant [3 x ptr] [ptr @scale, ptr @look_up, ptr @again]
@primes = addrspace(2) constant [4 x i32] [i32 2, i32 3, i32 5, i32 7]
@factor = addrspace(1) global i32 11
@unused = addrspace(1) global ptr @of_another_type

define i32 @scale(i32 %x) {
  %f = load i32, ptr addrspace(1) @factor
  %y = mul i32 %x, %f
  ret i32 %y
}

define i32 @look_up(i32 %x) {
  %i = and i32 %x, 3
  %p = getelementptr i32, ptr addrspace(2) @primes, i32 %i
  %y = load i32, ptr addrspace(2) %p
  ret i32 %y
}

define i32 @again(i32 %x) {
  %half = lshr i32 %x, 1
  %y = call i32 @dispatch(i32 %half)
  %z = add i32 %y, %x
  ret i32 %z
}

define i32 @dispatch(i32 %x) {
  %i = urem i32 %x, 3
  %p = getelementptr ptr, ptr addrspace(2) @table, i32 %i
  %f = load ptr, ptr addrspace(2) %p
  %y = call i32 %f(i32 %x)
  ret i32 %y
}

define i32 @negate(i32 %x) {
  %y = sub i32 0, %x
  ret i32 %y
}

define void @of_another_type() {
  ret void
}

define i32 @apply(ptr %f, i32 %x) {
  %y = call i32 %f(i32 %x)
  %own = load i32, ptr addrspace(2) @primes
  %z = xor i32 %y, %own
  ret i32 %z
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @gen.local.id(i32 0)
  %a = call i32 @dispatch(i32 %id)
  %first = icmp ult i32 %id, 32
  %f = select i1 %first, ptr @negate, ptr @scale
  %b = call i32 @apply(ptr %f, i32 %a)
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %b, ptr addrspace(1) %p
  ret void
}

declare i32 @gen.local.id(i32)
