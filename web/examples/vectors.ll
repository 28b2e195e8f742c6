; Normalize a float4. Channels are work-items, not vector
; lanes: each component gets registers of its own, and the
; built-ins become a few instructions for the math unit.

target triple = "spir64"

define spir_kernel void @unit(ptr addrspace(1) %vs) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %p = getelementptr <4 x float>, ptr addrspace(1) %vs, i64 %i
  %v = load <4 x float>, ptr addrspace(1) %p
  %square = call spir_func float @_Z3dotDv4_fS_(
      <4 x float> %v, <4 x float> %v)
  %scale = call spir_func float @_Z5rsqrtf(float %square)
  %one = insertelement <4 x float> poison, float %scale, i32 0
  %all = shufflevector <4 x float> %one, <4 x float> poison,
                       <4 x i32> zeroinitializer
  %unit = fmul <4 x float> %v, %all
  store <4 x float> %unit, ptr addrspace(1) %p
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func float @_Z3dotDv4_fS_(<4 x float>, <4 x float>)
declare spir_func float @_Z5rsqrtf(float)
