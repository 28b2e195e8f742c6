; A domain shader runs once for each point that the tessellator makes, and places it.
; This one follows a quadratic Bézier curve: the patch is three control points, and u runs along it.
@HSOutputControlPointCount = constant i32 3

define void @curve() "genplay-stage"="domain" {
  %u = call float @llvm.genx.GenISA.DCL.SystemValue.f32(i32 21)
  %a = call <4 x float> @llvm.genx.GenISA.DCL.DSCntrlPtInputVec.v4f32(i32 0, i32 0)
  %b = call <4 x float> @llvm.genx.GenISA.DCL.DSCntrlPtInputVec.v4f32(i32 1, i32 0)
  %c = call <4 x float> @llvm.genx.GenISA.DCL.DSCntrlPtInputVec.v4f32(i32 2, i32 0)
  %ab = call <4 x float> @mix(<4 x float> %a, <4 x float> %b, float %u)
  %bc = call <4 x float> @mix(<4 x float> %b, <4 x float> %c, float %u)
  %point = call <4 x float> @mix(<4 x float> %ab, <4 x float> %bc, float %u)
  %x = extractelement <4 x float> %point, i32 0
  %y = extractelement <4 x float> %point, i32 1
  call void @llvm.genx.GenISA.OUTPUT.f32(float %x, float %y, float 0.0, float 1.0, i32 1, i32 0, i32 15)
  ret void
}

define internal <4 x float> @mix(<4 x float> %from, <4 x float> %to, float %share) {
  %one = insertelement <4 x float> poison, float %share, i32 0
  %all = shufflevector <4 x float> %one, <4 x float> poison, <4 x i32> zeroinitializer
  %way = fsub <4 x float> %to, %from
  %part = fmul contract <4 x float> %way, %all
  %mixed = fadd contract <4 x float> %from, %part
  ret <4 x float> %mixed
}

declare float @llvm.genx.GenISA.DCL.SystemValue.f32(i32)
declare void @llvm.genx.GenISA.OUTPUT.f32(float, float, float, float, i32, i32, i32)
declare <4 x float> @llvm.genx.GenISA.DCL.DSCntrlPtInputVec.v4f32(i32, i32)
