; Program-scope data, in the Buffers panel: a struct has
; padding, a pointer is a relocation that the loader fills
; in, and zeros at the end take no room in the binary.

target triple = "spir64"

%Unit = type { i8, float, ptr addrspace(2) }

@metre = addrspace(2) constant [6 x i8] c"metre\00"
@inch = addrspace(2) constant [5 x i8] c"inch\00"
@units = addrspace(2) constant [2 x %Unit] [
  %Unit { i8 1, float 1.0, ptr addrspace(2) @metre },
  %Unit { i8 0, float 39.375, ptr addrspace(2) @inch }]
@initials = addrspace(1) global [256 x i8] zeroinitializer

define spir_kernel void @abbreviate() {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %k = and i64 %i, 1
  %field = getelementptr %Unit, ptr addrspace(2) @units,
                         i64 %k, i32 2
  %name = load ptr addrspace(2), ptr addrspace(2) %field
  %letter = load i8, ptr addrspace(2) %name
  %p = getelementptr i8, ptr addrspace(1) @initials, i64 %i
  store i8 %letter, ptr addrspace(1) %p
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
