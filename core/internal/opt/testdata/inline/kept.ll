; A kernel that is called, a recursive function and one whose address is taken all remain.
@table = addrspace(1) global ptr @taken, align 8
define void @taken() {
  ret void
}
define void @unused() {
  ret void
}
define void @recursive() {
  call void @taken()
  call void @recursive()
  ret void
}
define spir_kernel void @inner(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out, align 4
  ret void
}
define spir_kernel void @outer(ptr addrspace(1) %out) {
  call spir_kernel void @inner(ptr addrspace(1) %out)
  call void @recursive()
  ret void
}
; ---- becomes
define void @taken() {
  ret void
}
define void @recursive() {
  call void @recursive()
  ret void
}
define spir_kernel void @inner(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out, align 4
  ret void
}
define spir_kernel void @outer(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out, align 4
  call void @recursive()
  ret void
}
