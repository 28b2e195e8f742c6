; Arithmetic and a load that is sure to run move out. A load that may be overwritten or skipped stays.
define void @f(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(2) %table, ptr addrspace(2) %maybe, i32 %x, i1 %c) {
entry:
  br i1 %c, label %loop, label %done
loop:
  %entry.value = load i32, ptr addrspace(2) %table, align 4
  %changing = load i32, ptr addrspace(1) %in, align 4
  %more = icmp ult i32 %changing, %entry.value
  br i1 %more, label %body, label %done
body:
  %square = mul i32 %x, %x
  %guarded = load i32, ptr addrspace(2) %maybe, align 4
  %sum = add i32 %square, %guarded
  store i32 %sum, ptr addrspace(1) %out, align 4
  br label %loop
done:
  ret void
}
; ---- becomes
define void @f(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(2) %table, ptr addrspace(2) %maybe, i32 %x, i1 %c) {
entry:
  br i1 %c, label %0, label %done

0:
  %entry.value = load i32, ptr addrspace(2) %table, align 4
  %square = mul i32 %x, %x
  br label %loop

loop:
  %changing = load i32, ptr addrspace(1) %in, align 4
  %more = icmp ult i32 %changing, %entry.value
  br i1 %more, label %body, label %done

body:
  %guarded = load i32, ptr addrspace(2) %maybe, align 4
  %sum = add i32 %square, %guarded
  store i32 %sum, ptr addrspace(1) %out, align 4
  br label %loop

done:
  ret void
}
