; Pointers survive memory and integers, and the first byte of local or private memory is not null.
; result: 0 5 _ _ 0 6 _ _ 0 7 _ _ 0 8 _ _ 0 9 _ _ 0 10 _ _ 0 11 _ _ 0 12 _ _
define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(3) %l, i32 %n) {
  %own = alloca i32
  %slots = alloca [3 x i64], align 8
  %id = call i32 @gen.local.id(i32 0)
  %mine = getelementptr i32, ptr addrspace(3) %l, i32 %id
  %out = getelementptr [4 x i32], ptr addrspace(1) %a, i32 %id
  %slot1 = getelementptr i64, ptr %slots, i32 1
  %slot2 = getelementptr i64, ptr %slots, i32 2
  store volatile ptr %own, ptr %slots
  store volatile ptr addrspace(3) %mine, ptr %slot1
  store volatile ptr addrspace(1) %out, ptr %slot2
  %private = load volatile ptr, ptr %slots
  %local = load volatile ptr addrspace(3), ptr %slot1
  %bits = load volatile i64, ptr %slot2
  store i32 %n, ptr %private
  store i32 %id, ptr addrspace(3) %local
  %x = load i32, ptr %own
  %y = load i32, ptr addrspace(3) %mine
  %sum = add i32 %x, %y
  %further = add i64 %bits, 4
  %second = inttoptr i64 %further to ptr addrspace(1)
  store i32 %sum, ptr addrspace(1) %second
  %nullLocal = icmp eq ptr addrspace(3) %local, null
  %nullPrivate = icmp eq ptr %private, null
  %moved = icmp ne ptr addrspace(3) %local, %mine
  %null = or i1 %nullLocal, %nullPrivate
  %wrong = or i1 %null, %moved
  %flag = zext i1 %wrong to i32
  store i32 %flag, ptr addrspace(1) %out
  ret void
}

declare i32 @gen.local.id(i32)
