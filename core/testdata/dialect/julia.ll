; A pixel shader that paints a Julia set: the points z that stay near 0 under z -> z² + c.
; The picture follows every edit. Try another c among the constants in the Run panel.
define void @julia() "genplay-stage"="pixel" {
entry:
  ; Attribute 1 is the pixel's place in the plane, and constant buffer 0 holds c.
  %x0 = call float @llvm.genx.GenISA.DCL.inputVec.f32(i32 4, i32 2)
  %y0 = call float @llvm.genx.GenISA.DCL.inputVec.f32(i32 5, i32 2)
  %c = load <2 x float>, ptr addrspace(65536) null
  %cx = extractelement <2 x float> %c, i32 0
  %cy = extractelement <2 x float> %c, i32 1
  br label %orbit

orbit:
  ; Neighbours leave this loop at different times: watch the channels beside the assembly.
  %n = phi float [ 0.0, %entry ], [ %n.next, %step ]
  %x = phi float [ %x0, %entry ], [ %x.next, %step ]
  %y = phi float [ %y0, %entry ], [ %y.next, %step ]
  %slope = phi float [ 1.0, %entry ], [ %slope.next, %step ] ; |dz/dz0|²
  %xx = fmul fast float %x, %x
  %yy = fmul fast float %y, %y
  %zz = fadd fast float %xx, %yy
  %near = fcmp olt float %zz, 256.0
  %early = fcmp olt float %n, 160.0
  %again = and i1 %near, %early
  br i1 %again, label %step, label %paint

step:
  %re = fsub fast float %xx, %yy
  %x.next = fadd fast float %re, %cx
  %x2 = fadd fast float %x, %x
  %im = fmul fast float %x2, %y
  %y.next = fadd fast float %im, %cy
  %growth = fmul fast float %zz, 4.0
  %slope.next = fmul fast float %slope, %growth
  %n.next = fadd fast float %n, 1.0
  br label %orbit

paint:
  ; How far z overshot turns the count of steps into a smooth number, with no bands.
  %log = call fast float @llvm.log2.f32(float %zz)
  %loglog = call fast float @llvm.log2.f32(float %log)
  %count = fsub fast float %n, %loglog
  %steps = fadd fast float %count, 4.0
  %age = call fast float @llvm.log2.f32(float %steps)

  ; The distance to the set is about |z| log|z| / |dz|. Light fades with it.
  %ratio = fdiv fast float %zz, %slope
  %root = call fast float @llvm.sqrt.f32(float %ratio)
  %distance = fmul fast float %root, %log
  %haze = fmul fast float %distance, 2.0
  %dim = fadd fast float %haze, 1.0
  %glow = fdiv fast float 1.0, %dim
  %light = select i1 %near, float 0.0, float %glow

  ; The palette is three cosines, each a little behind the last.
  %red = call float @wave(float %age, float 0.0, float %light)
  %green = call float @wave(float %age, float 0.75, float %light)
  %blue = call float @wave(float %age, float 1.5, float %light)
  call void @llvm.genx.GenISA.OUTPUT.f32(float %red, float %green, float %blue, float 1.0, i32 0, i32 0, i32 15)
  ret void
}

define internal float @wave(float %age, float %phase, float %light) {
  %angle = fadd fast float %age, %phase
  %cos = call fast float @llvm.cos.f32(float %angle)
  %lifted = fadd fast float %cos, 1.0
  %level = fmul fast float %lifted, 0.5
  %lit = fmul fast float %level, %light
  ret float %lit
}

declare float @llvm.genx.GenISA.DCL.inputVec.f32(i32, i32)
declare void @llvm.genx.GenISA.OUTPUT.f32(float, float, float, float, i32, i32, i32)
declare float @llvm.log2.f32(float)
declare float @llvm.sqrt.f32(float)
declare float @llvm.cos.f32(float)
