; Evaluate a polynomial. The counter and the coefficient are
; the same in every channel, so they are computed once, as
; (W) ... (1|M0), and read with the region <0;1,0>.

target triple = "spir64"

define spir_kernel void @horner(ptr addrspace(1) %xs,
                                ptr addrspace(2) %terms,
                                i32 %count) {
entry:
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %p = getelementptr float, ptr addrspace(1) %xs, i64 %i
  %x = load float, ptr addrspace(1) %p
  br label %loop

loop:
  %k = phi i32 [ 0, %entry ], [ %k.next, %loop ]
  %y = phi float [ 0.0, %entry ], [ %y.next, %loop ]
  %q = getelementptr float, ptr addrspace(2) %terms, i32 %k
  %term = load float, ptr addrspace(2) %q
  %scaled = fmul float %y, %x
  %y.next = fadd float %scaled, %term
  %k.next = add i32 %k, 1
  %more = icmp slt i32 %k.next, %count
  br i1 %more, label %loop, label %done

done:
  store float %y.next, ptr addrspace(1) %p
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
