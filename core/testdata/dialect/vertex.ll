; A vertex shader runs once for each vertex, 8 or 16 to a thread. This one tilts a square
; into the distance, and ends with a write to the URB, the memory between stages.
; Pick "paint" as the kernel to see the pixel shader's code.
define void @tilt() "genplay-stage"="vertex" {
  %x = call float @llvm.genx.GenISA.DCL.inputVec.f32(i32 0, i32 8)
  %y = call float @llvm.genx.GenISA.DCL.inputVec.f32(i32 1, i32 8)
  %lean = call float @llvm.genx.GenISA.RuntimeValue.f32(i32 0)
  %up = fadd float %y, 1.0
  %away = fmul float %up, %lean
  %w = fadd float %away, 1.0
  %height = fadd float %y, %away
  ; Type 1 is the position, and type 0 an attribute for the next stage.
  call void @llvm.genx.GenISA.OUTPUT.f32(float %x, float %height, float 0.0, float %w, i32 1, i32 0, i32 15)
  call void @llvm.genx.GenISA.OUTPUT.f32(float %x, float %w, float 0.0, float 0.0, i32 0, i32 0, i32 3)
  ret void
}

; Mode 2 interpolates with perspective. Change it to 4, and the floor folds along its diagonal.
define void @paint() "genplay-stage"="pixel" {
  %u = call float @llvm.genx.GenISA.DCL.inputVec.f32(i32 0, i32 2)
  %v = call float @llvm.genx.GenISA.DCL.inputVec.f32(i32 1, i32 2)
  %texel = call <4 x float> @llvm.genx.GenISA.sampleptr.v4f32(float %u, float %v, float 0.0, float 0.0, float 0.0,
      ptr addrspace(196608) null, ptr addrspace(589824) null, i32 0, i32 0, i32 0)
  %r = extractelement <4 x float> %texel, i32 0
  %g = extractelement <4 x float> %texel, i32 1
  %b = extractelement <4 x float> %texel, i32 2
  call void @llvm.genx.GenISA.OUTPUT.f32(float %r, float %g, float %b, float 1.0, i32 0, i32 0, i32 15)
  ret void
}

declare float @llvm.genx.GenISA.DCL.inputVec.f32(i32, i32)
declare float @llvm.genx.GenISA.RuntimeValue.f32(i32)
declare void @llvm.genx.GenISA.OUTPUT.f32(float, float, float, float, i32, i32, i32)
declare <4 x float> @llvm.genx.GenISA.sampleptr.v4f32(float, float, float, float, float, ptr addrspace(196608), ptr addrspace(589824), i32, i32, i32)
