; The first store is overwritten unread. The second may be read through the other pointer.
define i32 @f(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  store i32 1, ptr addrspace(1) %p, align 4
  store i32 2, ptr addrspace(1) %p, align 4
  %r = load i32, ptr addrspace(1) %q, align 4
  store i32 3, ptr addrspace(1) %p, align 4
  ret i32 %r
}
; ---- becomes
define i32 @f(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  store i32 2, ptr addrspace(1) %p, align 4
  %r = load i32, ptr addrspace(1) %q, align 4
  store i32 3, ptr addrspace(1) %p, align 4
  ret i32 %r
}
