; Byte arithmetic. The ALU has little support for 8-bit
; operands, so the compiler works in 16 bits (:w, :uw) and
; extends a value only where its upper byte would matter.

target triple = "spir64"

define spir_kernel void @shade(ptr addrspace(1) %pixels,
                               i8 %bias) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %p = getelementptr i8, ptr addrspace(1) %pixels, i64 %i
  %pixel = load i8, ptr addrspace(1) %p
  %tripled = mul i8 %pixel, 3
  %biased = add i8 %tripled, %bias
  %quarter = lshr i8 %biased, 2
  %darker = icmp ult i8 %quarter, %pixel
  %result = select i1 %darker, i8 %quarter, i8 %pixel
  store i8 %result, ptr addrspace(1) %p
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
