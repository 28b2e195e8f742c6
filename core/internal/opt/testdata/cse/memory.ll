; A load is reused, or takes a stored value, unless a write between may overlap it.
define i32 @f(ptr addrspace(1) %p, ptr addrspace(1) %q, ptr addrspace(1) noalias %own, ptr addrspace(3) %shared, i32 %x) {
  %first = load i32, ptr addrspace(1) %p, align 4
  store i32 %x, ptr addrspace(1) %own, align 4
  store i32 %x, ptr addrspace(3) %shared, align 4
  %reused = load i32, ptr addrspace(1) %p, align 4
  store i32 0, ptr addrspace(1) %q, align 4
  %again = load i32, ptr addrspace(1) %p, align 4
  %forwarded = load i32, ptr addrspace(3) %shared, align 4
  call void @gen.barrier()
  %others = load i32, ptr addrspace(3) %shared, align 4
  %a = add nsw i32 %first, %forwarded
  %b = add i32 %x, %reused
  %c = xor i32 %a, %again
  %d = xor i32 %b, %others
  %r = sub i32 %c, %d
  ret i32 %r
}
declare void @gen.barrier()
; ---- becomes
define i32 @f(ptr addrspace(1) %p, ptr addrspace(1) %q, ptr addrspace(1) noalias %own, ptr addrspace(3) %shared, i32 %x) {
  %first = load i32, ptr addrspace(1) %p, align 4
  store i32 %x, ptr addrspace(1) %own, align 4
  store i32 %x, ptr addrspace(3) %shared, align 4
  store i32 0, ptr addrspace(1) %q, align 4
  %again = load i32, ptr addrspace(1) %p, align 4
  call void @gen.barrier()
  %others = load i32, ptr addrspace(3) %shared, align 4
  %a = add i32 %first, %x
  %c = xor i32 %a, %again
  %d = xor i32 %a, %others
  %r = sub i32 %c, %d
  ret i32 %r
}
