; A geometry shader turns each primitive into others: here a point into a square, as a strip
; of two triangles. There is no "emit": each output names its vertex, and a cut ends the strip.
@GsInputPrimitiveType = constant i32 1 ; points
@GsMaxOutputVertices = constant i32 4

define void @sprite() "genplay-stage"="geometry" {
  %centre = call <4 x float> @llvm.genx.GenISA.DCL.GSinputVec.v4f32(i32 0, i32 0)
  %x = extractelement <4 x float> %centre, i32 0
  %y = extractelement <4 x float> %centre, i32 1
  %half = call float @llvm.genx.GenISA.RuntimeValue.f32(i32 0)
  %left = fsub float %x, %half
  %right = fadd float %x, %half
  %low = fsub float %y, %half
  %high = fadd float %y, %half
  call void @llvm.genx.GenISA.OUTPUTGS(float %left, float %low, float 0.0, float 1.0, i32 1, i32 0, i32 0, i32 15)
  call void @llvm.genx.GenISA.OUTPUTGS(float %right, float %low, float 0.0, float 1.0, i32 1, i32 0, i32 1, i32 15)
  call void @llvm.genx.GenISA.OUTPUTGS(float %left, float %high, float 0.0, float 1.0, i32 1, i32 0, i32 2, i32 15)
  call void @llvm.genx.GenISA.OUTPUTGS(float %right, float %high, float 0.0, float 1.0, i32 1, i32 0, i32 3, i32 15)
  call void @llvm.genx.GenISA.EndPrimitive(i32 4)
  ret void
}

declare float @llvm.genx.GenISA.RuntimeValue.f32(i32)
declare <4 x float> @llvm.genx.GenISA.DCL.GSinputVec.v4f32(i32, i32)
declare void @llvm.genx.GenISA.OUTPUTGS(float, float, float, float, i32, i32, i32, i32)
declare void @llvm.genx.GenISA.EndPrimitive(i32)
