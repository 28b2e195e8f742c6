; @gcd is recursive, so it gets a frame on the stack. @square
; is inlined, until you pick another way under Options, Calls.

target triple = "spir64"

define spir_func i32 @square(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}

define spir_func i32 @gcd(i32 %a, i32 %b) {
entry:
  %found = icmp eq i32 %b, 0
  br i1 %found, label %done, label %again

again:
  %rest = urem i32 %a, %b
  %deeper = call spir_func i32 @gcd(i32 %b, i32 %rest)
  br label %done

done:
  %result = phi i32 [ %a, %entry ], [ %deeper, %again ]
  ret i32 %result
}

define spir_kernel void @calls(ptr addrspace(1) %out) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %id = trunc i64 %i to i32
  %square = call spir_func i32 @square(i32 %id)
  %gcd = call spir_func i32 @gcd(i32 %square, i32 360)
  %p = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %gcd, ptr addrspace(1) %p
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
