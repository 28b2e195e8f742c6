; Count Collatz steps. Each channel leaves the loop at its
; own time and waits, switched off, for the slowest one.

target triple = "spir64"

define spir_kernel void @collatz(ptr addrspace(1) %out) {
entry:
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %id = trunc i64 %i to i32
  %start = add i32 %id, 2
  br label %loop

loop:
  %n = phi i32 [ %start, %entry ], [ %next, %loop ]
  %before = phi i32 [ 0, %entry ], [ %steps, %loop ]
  %half = lshr i32 %n, 1
  %triple = mul i32 %n, 3
  %grown = add i32 %triple, 1
  %odd = trunc i32 %n to i1
  %next = select i1 %odd, i32 %grown, i32 %half
  %steps = add i32 %before, 1
  %again = icmp ugt i32 %next, 1
  br i1 %again, label %loop, label %done

done:
  %p = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %steps, ptr addrspace(1) %p
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
