; A pointer keeps its space round a loop, but not where two spaces meet.
define void @f(ptr addrspace(1) %global, ptr addrspace(3) %local, i1 %c) {
entry:
  %g = addrspacecast ptr addrspace(1) %global to ptr addrspace(4)
  %l = addrspacecast ptr addrspace(3) %local to ptr addrspace(4)
  br label %loop
loop:
  %p = phi ptr addrspace(4) [ %g, %entry ], [ %next, %loop ]
  store i32 0, ptr addrspace(4) %p, align 4
  %next = getelementptr i8, ptr addrspace(4) %p, i64 4
  br i1 %c, label %loop, label %done
done:
  %either = select i1 %c, ptr addrspace(4) %next, ptr addrspace(4) %l
  store i32 1, ptr addrspace(4) %either, align 4
  ret void
}
; ---- becomes
define void @f(ptr addrspace(1) %global, ptr addrspace(3) %local, i1 %c) {
entry:
  %l = addrspacecast ptr addrspace(3) %local to ptr addrspace(4)
  br label %loop

loop:
  %p = phi ptr addrspace(1) [ %global, %entry ], [ %next, %loop ]
  store i32 0, ptr addrspace(1) %p, align 4
  %next = getelementptr i8, ptr addrspace(1) %p, i64 4
  %next.1 = addrspacecast ptr addrspace(1) %next to ptr addrspace(4)
  br i1 %c, label %loop, label %done

done:
  %either = select i1 %c, ptr addrspace(4) %next.1, ptr addrspace(4) %l
  store i32 1, ptr addrspace(4) %either, align 4
  ret void
}
