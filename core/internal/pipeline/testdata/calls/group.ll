; Only the functions use local memory, a barrier and the work-item's IDs. One ends some work-items,
; and one is called by only the last thread, whose fused partner must not run its uniform store.
@shared = internal addrspace(3) global [64 x i32] undef

define i32 @id() {
  %x = call i32 @gen.local.id(i32 0)
  %y = call i32 @gen.local.id(i32 1)
  %group = call i32 @gen.group.id(i32 0)
  %xy = add i32 %x, %y
  %id = add i32 %xy, %group
  ret i32 %id
}

define i32 @mirror(i32 %x) {
  %id = call i32 @id()
  %mine = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  store i32 %x, ptr addrspace(3) %mine
  call void @gen.fence(i32 1)
  call void @gen.barrier()
  %size = call i32 @gen.local.size(i32 0)
  %back = xor i32 %id, -1
  %other = add i32 %size, %back
  %theirs = getelementptr i32, ptr addrspace(3) @shared, i32 %other
  %y = load i32, ptr addrspace(3) %theirs
  ret i32 %y
}

@count = addrspace(1) global i32 0

define i32 @count_up() {
  %old = load volatile i32, ptr addrspace(1) @count
  %new = add i32 %old, 1
  store volatile i32 %new, ptr addrspace(1) @count
  ret i32 %new
}

define void @check(i32 %x) {
  %bad = icmp eq i32 %x, 9
  br i1 %bad, label %stop, label %fine
stop:
  call void @llvm.trap()
  unreachable
fine:
  ret void
}

define void @finish(ptr addrspace(4) %p, i32 %x) {
  call void @check(i32 %x)
  store i32 %x, ptr addrspace(4) %p
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out) {
entry:
  %id = call i32 @id()
  %square = mul i32 %id, %id
  %x = call i32 @mirror(i32 %square)
  %last = icmp eq i32 %id, 60
  br i1 %last, label %count, label %done
count:
  %n = call i32 @count_up()
  br label %done
done:
  %y = phi i32 [ %n, %count ], [ %x, %entry ]
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %generic = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
  call void @finish(ptr addrspace(4) %generic, i32 %x)
  %q = getelementptr i32, ptr addrspace(1) %p, i32 64
  store i32 %y, ptr addrspace(1) %q
  ret void
}

declare i32 @gen.local.id(i32)
declare i32 @gen.group.id(i32)
declare i32 @gen.local.size(i32)
declare void @gen.fence(i32)
declare void @gen.barrier()
declare void @llvm.trap()
