; 64-bit atomics of every kind on local memory, from a function and through a generic pointer.
@cells = internal addrspace(3) global [3 x i64] undef, align 8

define internal spir_func void @count(ptr addrspace(4) %p, i64 %n) {
  %old = atomicrmw add ptr addrspace(4) %p, i64 %n monotonic
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @gen.local.id(i32 0)
  %wide = zext i32 %id to i64
  %second = getelementptr i64, ptr addrspace(3) @cells, i32 1
  store atomic i64 4294967295, ptr addrspace(3) @cells monotonic, align 8
  store atomic i64 7, ptr addrspace(3) %second monotonic, align 8
  call void @gen.fence(i32 1)
  call void @gen.barrier()
  %own = getelementptr i64, ptr addrspace(1) %out, i32 %id
  %global = addrspacecast ptr addrspace(1) %own to ptr addrspace(4)
  %local = addrspacecast ptr addrspace(3) @cells to ptr addrspace(4)
  %odd = trunc i32 %id to i1
  %either = select i1 %odd, ptr addrspace(4) %global, ptr addrspace(4) %local
  call spir_func void @count(ptr addrspace(4) %either, i64 %wide)
  %pair = cmpxchg ptr addrspace(3) %second, i64 7, i64 -9 acq_rel acquire
  call void @gen.fence(i32 3)
  call void @gen.barrier()
  %first = load atomic i64, ptr addrspace(3) @cells monotonic, align 8
  %other = load atomic i64, ptr addrspace(3) %second monotonic, align 8
  %sum = add i64 %first, %other
  call spir_func void @count(ptr addrspace(4) %global, i64 %sum)
  ret void
}
