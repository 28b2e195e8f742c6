; Channels that disagree at a branch cannot part ways: the
; thread runs both arms, each with some channels off.
; goto switches channels off, and join brings them back.

target triple = "spir64"

define spir_kernel void @split(ptr addrspace(1) %values,
                               ptr addrspace(1) %debts) {
entry:
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %values, i64 %i
  %value = load i32, ptr addrspace(1) %p
  %negative = icmp slt i32 %value, 0
  br i1 %negative, label %record, label %double

record:
  %debt = sub i32 0, %value
  %q = getelementptr i32, ptr addrspace(1) %debts, i64 %i
  store i32 %debt, ptr addrspace(1) %q
  br label %done

double:
  %twice = shl i32 %value, 1
  br label %done

done:
  %result = phi i32 [ 0, %record ], [ %twice, %double ]
  store i32 %result, ptr addrspace(1) %p
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
