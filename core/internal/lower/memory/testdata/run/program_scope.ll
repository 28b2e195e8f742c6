; Pointers in initializers lead forwards, round a cycle, into another buffer and into a string.
; result: 107 118 107 118 107 118 107 118
%Node = type { i32, ptr addrspace(4) }
@first = addrspace(1) global %Node { i32 10, ptr addrspace(4) addrspacecast (ptr addrspace(2) @second to ptr addrspace(4)) }
@zeros = addrspace(1) global [8 x i32] zeroinitializer
@letters = addrspace(2) constant [3 x i8] c"xab"
@second = addrspace(2) constant %Node { i32 20, ptr addrspace(4) addrspacecast (ptr addrspace(1) @first to ptr addrspace(4)) }
@text = addrspace(1) global ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @letters, i64 1)

define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(3) %l, i32 %n) {
  %id = call i32 @gen.local.id(i32 0)
  %odd = trunc i32 %id to i1
  %second = load ptr addrspace(4), ptr addrspace(1) getelementptr (%Node, ptr addrspace(1) @first, i32 0, i32 1)
  %link = getelementptr %Node, ptr addrspace(4) %second, i32 0, i32 1
  %first = load ptr addrspace(4), ptr addrspace(4) %link
  %node = select i1 %odd, ptr addrspace(4) %second, ptr addrspace(4) %first
  %value = load i32, ptr addrspace(4) %node
  %text = load ptr addrspace(2), ptr addrspace(1) @text
  %index = zext i1 %odd to i64
  %at = getelementptr i8, ptr addrspace(2) %text, i64 %index
  %letter = load i8, ptr addrspace(2) %at
  %code = zext i8 %letter to i32
  %slot = getelementptr i32, ptr addrspace(1) @zeros, i32 %id
  %zero = load i32, ptr addrspace(1) %slot
  %sum = add i32 %value, %code
  %result = add i32 %sum, %zero
  %out = getelementptr i32, ptr addrspace(1) %a, i32 %id
  store i32 %result, ptr addrspace(1) %out
  ret void
}

declare i32 @gen.local.id(i32)
