; Pushed constants are in registers when a thread starts. Pulled ones cost a message.
; The Metadata panel lists what was pushed, under pushInfo.
define void @rings() "genplay-stage"="pixel" {
  %x = call float @llvm.genx.GenISA.DCL.inputVec.f32(i32 0, i32 2)
  %y = call float @llvm.genx.GenISA.DCL.inputVec.f32(i32 1, i32 2)
  %xx = fmul float %x, %x
  %yy = fmul float %y, %y
  %rr = fadd float %xx, %yy
  %r = call afn float @llvm.sqrt.f32(float %rr)

  ; A driver constant is always pushed.
  %radius = call float @llvm.genx.GenISA.RuntimeValue.f32(i32 0)
  %outside = fcmp ogt float %r, %radius
  call void @llvm.genx.GenISA.discard(i1 %outside)

  ; So is this load from constant buffer 0, because its offset is known.
  %density = load float, ptr addrspace(65536) null
  %rings = fmul float %r, %density
  %ring = fptoui float %rings to i32

  ; This one, from buffer 1, differs from pixel to pixel. It is pulled with a send.
  %row = and i32 %ring, 3
  %at = getelementptr <4 x float>, ptr addrspace(65537) null, i32 %row
  %colour = load <4 x float>, ptr addrspace(65537) %at
  %red = extractelement <4 x float> %colour, i32 0
  %green = extractelement <4 x float> %colour, i32 1
  %blue = extractelement <4 x float> %colour, i32 2
  call void @llvm.genx.GenISA.OUTPUT.f32(float %red, float %green, float %blue, float 1.0, i32 0, i32 0, i32 15)
  ret void
}

declare float @llvm.genx.GenISA.DCL.inputVec.f32(i32, i32)
declare float @llvm.genx.GenISA.RuntimeValue.f32(i32)
declare void @llvm.genx.GenISA.OUTPUT.f32(float, float, float, float, i32, i32, i32)
declare void @llvm.genx.GenISA.discard(i1)
declare float @llvm.sqrt.f32(float)
