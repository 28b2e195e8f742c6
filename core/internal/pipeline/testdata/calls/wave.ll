; Operations across channels in a recursive function, on values that are saved across its call.
define i32 @mix(i32 %x, i32 %depth) {
  %last = icmp eq i32 %depth, 0
  br i1 %last, label %done, label %more
more:
  %less = sub i32 %depth, 1
  %lane = call i32 @gen.lane.id()
  %other = and i32 %lane, 3
  %before = call i32 @llvm.genx.GenISA.WaveShuffleIndex.i32(i32 %x, i32 %other, i32 0)
  %next = add i32 %before, %lane
  %y = call i32 @mix(i32 %next, i32 %less)
  %after = call i32 @llvm.genx.GenISA.WaveShuffleIndex.i32(i32 %next, i32 %other, i32 0)
  %all = call i32 @llvm.genx.GenISA.WaveAll.i32(i32 %y, i8 0, i1 true, i32 0)
  %sum = add i32 %all, %after
  %back = call i32 @mix(i32 %sum, i32 0)
  %total = add i32 %back, %after
  ret i32 %total
done:
  ret i32 %x
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @gen.local.id(i32 0)
  %y = call i32 @mix(i32 %id, i32 3)
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %y, ptr addrspace(1) %p
  ret void
}

declare i32 @gen.local.id(i32)
declare i32 @gen.lane.id()
declare i32 @llvm.genx.GenISA.WaveShuffleIndex.i32(i32, i32, i32)
declare i32 @llvm.genx.GenISA.WaveAll.i32(i32, i8, i1, i32)
