; One pointer leads to private, local or global memory, as the work-item decides.
; result: 10 11 12 13 14 15 16 17
@shared = addrspace(3) global [8 x <2 x i32>] undef, align 8

define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(3) %l, i32 %n) {
  %own = alloca <2 x i32>
  %id = call i32 @gen.local.id(i32 0)
  %mine = getelementptr [8 x <2 x i32>], ptr addrspace(3) @shared, i32 0, i32 %id
  %theirs = getelementptr <2 x i32>, ptr addrspace(1) %b, i32 %id
  %private = addrspacecast ptr %own to ptr addrspace(4)
  %local = addrspacecast ptr addrspace(3) %mine to ptr addrspace(4)
  %global = addrspacecast ptr addrspace(1) %theirs to ptr addrspace(4)
  %low = icmp ult i32 %id, 3
  %high = icmp ugt i32 %id, 5
  %near = select i1 %low, ptr addrspace(4) %local, ptr addrspace(4) %private
  %p = select i1 %high, ptr addrspace(4) %global, ptr addrspace(4) %near
  %pair = insertelement <2 x i32> <i32 5, i32 6>, i32 %id, i32 1
  store <2 x i32> %pair, ptr addrspace(4) %p
  %old = atomicrmw add ptr addrspace(4) %p, i32 10 seq_cst
  %swap = cmpxchg ptr addrspace(4) %p, i32 15, i32 %n seq_cst seq_cst
  %swapped = extractvalue { i32, i1 } %swap, 1
  %v = load <2 x i32>, ptr addrspace(4) %p
  %x = extractelement <2 x i32> %v, i32 0
  %y = extractelement <2 x i32> %v, i32 1
  %sum = add i32 %x, %y
  %total = add i32 %sum, %old
  %result = select i1 %swapped, i32 %total, i32 -1
  %out = getelementptr i32, ptr addrspace(1) %a, i32 %id
  store i32 %result, ptr addrspace(1) %out
  ret void
}

declare i32 @gen.local.id(i32)
