; What bench.ts edits: an edge-preserving blur with vignette, dither and a histogram, from clang -O2.
; Its pointers are typed, so that ocloc reads it too.
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

@weights = addrspace(2) constant [5 x float] [float 6.250000e-02, float 2.500000e-01, float 3.750000e-01, float 2.500000e-01, float 6.250000e-02], align 4

define spir_kernel void @denoise(float addrspace(1)* nocapture noundef readonly align 4 %in, <4 x i8> addrspace(1)* nocapture noundef writeonly align 4 %out, i32 addrspace(1)* noundef align 4 %histogram, i32 noundef %width, i32 noundef %height, float noundef %sigma, i32 noundef %key) !kernel_arg_addr_space !0 !kernel_arg_access_qual !1 !kernel_arg_type !2 !kernel_arg_base_type !2 !kernel_arg_type_qual !3 {
entry:
  %seed = add i32 %key, 12345
  %call = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0)
  %conv = trunc i64 %call to i32
  %call1 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 1)
  %conv2 = trunc i64 %call1 to i32
  %cmp.not = icmp slt i32 %conv, %width
  %cmp4.not = icmp slt i32 %conv2, %height
  %or.cond248 = select i1 %cmp.not, i1 %cmp4.not, i1 false
  br i1 %or.cond248, label %if.end, label %cleanup153

if.end:
  %mul = mul nsw i32 %conv2, %width
  %add6 = add nsw i32 %mul, %conv
  %mul7 = mul nsw i32 %add6, 3
  %idxprom = sext i32 %mul7 to i64
  %arrayidx = getelementptr inbounds float, float addrspace(1)* %in, i64 %idxprom
  %0 = load float, float addrspace(1)* %arrayidx, align 4
  %arrayidx11 = getelementptr float, float addrspace(1)* %arrayidx, i64 1
  %1 = load float, float addrspace(1)* %arrayidx11, align 4
  %arrayidx15 = getelementptr float, float addrspace(1)* %arrayidx, i64 2
  %2 = load float, float addrspace(1)* %arrayidx15, align 4
  %sub = add nsw i32 %height, -1
  br label %for.body

for.cond.cleanup:
  %xor = xor i32 %add6, %seed
  %shr = lshr i32 %xor, 16
  %xor72 = xor i32 %shr, %xor
  %mul73 = mul i32 %xor72, 2146121005
  %shr74 = lshr i32 %mul73, 15
  %xor75 = xor i32 %shr74, %mul73
  %mul76 = mul i32 %xor75, -2073254261
  %shr77 = lshr i32 %mul76, 16
  %xor78 = xor i32 %shr77, %mul76
  %and = and i32 %xor78, 255
  %conv79 = uitofp i32 %and to float
  %mul80 = fmul float %conv79, 3.906250e-03
  %conv81 = sitofp i32 %conv to float
  %conv82 = sitofp i32 %width to float
  %3 = tail call float @llvm.fmuladd.f32(float %conv82, float -5.000000e-01, float %conv81)
  %conv84 = sitofp i32 %conv2 to float
  %conv85 = sitofp i32 %height to float
  %4 = tail call float @llvm.fmuladd.f32(float %conv85, float -5.000000e-01, float %conv84)
  %mul88 = fmul float %4, %4
  %5 = tail call float @llvm.fmuladd.f32(float %3, float %3, float %mul88)
  %mul89 = mul nsw i32 %width, %width
  %mul90 = mul nsw i32 %height, %height
  %add91 = add nuw nsw i32 %mul90, %mul89
  %conv92 = uitofp i32 %add91 to float
  %div = fdiv float %5, %conv92
  %add93 = fadd float %div, 1.000000e+00
  %mul94 = fmul float %add93, %total.2
  %add95 = fadd float %sg.2, %sr.2
  %add96 = fadd float %sb.2, %add95
  %mul97 = fmul float %add96, 0x3FD5555560000000
  %sub98 = fsub float %sr.2, %mul97
  %6 = tail call float @llvm.fmuladd.f32(float %sub98, float 0x3FF3333340000000, float %mul97)
  %call100 = tail call spir_func float @_Z4fmaxff(float noundef %6, float noundef 0.000000e+00)
  %sub101 = fsub float %sg.2, %mul97
  %7 = tail call float @llvm.fmuladd.f32(float %sub101, float 0x3FF3333340000000, float %mul97)
  %call103 = tail call spir_func float @_Z4fmaxff(float noundef %7, float noundef 0.000000e+00)
  %sub104 = fsub float %sb.2, %mul97
  %8 = tail call float @llvm.fmuladd.f32(float %sub104, float 0x3FF3333340000000, float %mul97)
  %call106 = tail call spir_func float @_Z4fmaxff(float noundef %8, float noundef 0.000000e+00)
  %div107 = fdiv float %call100, %mul94
  %call108 = tail call spir_func float @_Z4sqrtf(float noundef %div107)
  %div109 = fdiv float %call103, %mul94
  %call110 = tail call spir_func float @_Z4sqrtf(float noundef %div109)
  %div111 = fdiv float %call106, %mul94
  %call112 = tail call spir_func float @_Z4sqrtf(float noundef %div111)
  %9 = tail call float @llvm.fmuladd.f32(float %call108, float 2.550000e+02, float %mul80)
  %call114 = tail call spir_func float @_Z4fminff(float noundef %9, float noundef 2.550000e+02)
  %conv115 = fptoui float %call114 to i8
  %10 = tail call float @llvm.fmuladd.f32(float %call110, float 2.550000e+02, float %mul80)
  %call117 = tail call spir_func float @_Z4fminff(float noundef %10, float noundef 2.550000e+02)
  %conv118 = fptoui float %call117 to i8
  %11 = tail call float @llvm.fmuladd.f32(float %call112, float 2.550000e+02, float %mul80)
  %call121 = tail call spir_func float @_Z4fminff(float noundef %11, float noundef 2.550000e+02)
  %conv122 = fptoui float %call121 to i8
  %12 = insertelement <4 x i8> <i8 poison, i8 poison, i8 poison, i8 -1>, i8 %conv115, i64 0
  %13 = insertelement <4 x i8> %12, i8 %conv118, i64 1
  %vecinit124 = insertelement <4 x i8> %13, i8 %conv122, i64 2
  %idxprom125 = sext i32 %add6 to i64
  %arrayidx126 = getelementptr inbounds <4 x i8>, <4 x i8> addrspace(1)* %out, i64 %idxprom125
  store <4 x i8> %vecinit124, <4 x i8> addrspace(1)* %arrayidx126, align 4
  %cmp127 = icmp eq i32 %conv, 0
  %cmp129 = icmp slt i32 %conv2, 64
  %or.cond = select i1 %cmp127, i1 %cmp129, i1 false
  br i1 %or.cond, label %if.then131, label %if.end139

for.body:
  %sr.0259 = phi float [ 0.000000e+00, %if.end ], [ %sr.2, %for.cond.cleanup23 ]
  %sg.0258 = phi float [ 0.000000e+00, %if.end ], [ %sg.2, %for.cond.cleanup23 ]
  %sb.0257 = phi float [ 0.000000e+00, %if.end ], [ %sb.2, %for.cond.cleanup23 ]
  %total.0256 = phi float [ 0.000000e+00, %if.end ], [ %total.2, %for.cond.cleanup23 ]
  %dy.0255 = phi i32 [ -2, %if.end ], [ %inc69, %for.cond.cleanup23 ]
  %add18 = add nsw i32 %dy.0255, %conv2
  %call19 = tail call spir_func i32 @_Z5clampiii(i32 noundef %add18, i32 noundef 0, i32 noundef %sub)
  %mul33 = mul nsw i32 %call19, %width
  %add56 = add nsw i32 %dy.0255, 2
  %idxprom57 = sext i32 %add56 to i64
  %arrayidx58 = getelementptr inbounds [5 x float], [5 x float] addrspace(2)* @weights, i64 0, i64 %idxprom57
  br label %for.body24

for.cond.cleanup23:
  %inc69 = add nsw i32 %dy.0255, 1
  %cmp16 = icmp slt i32 %dy.0255, 2
  br i1 %cmp16, label %for.body, label %for.cond.cleanup

for.body24:
  %sr.1254 = phi float [ %sr.0259, %for.body ], [ %sr.2, %cleanup ]
  %sg.1253 = phi float [ %sg.0258, %for.body ], [ %sg.2, %cleanup ]
  %sb.1252 = phi float [ %sb.0257, %for.body ], [ %sb.2, %cleanup ]
  %total.1251 = phi float [ %total.0256, %for.body ], [ %total.2, %cleanup ]
  %dx.0250 = phi i32 [ -2, %for.body ], [ %inc, %cleanup ]
  %add25 = add nsw i32 %dx.0250, %conv
  %cmp26 = icmp sgt i32 %add25, -1
  %cmp29.not = icmp slt i32 %add25, %width
  %or.cond249 = and i1 %cmp26, %cmp29.not
  br i1 %or.cond249, label %if.end32, label %cleanup

if.end32:
  %add34 = add nsw i32 %add25, %mul33
  %mul35 = mul nsw i32 %add34, 3
  %idxprom36 = sext i32 %mul35 to i64
  %arrayidx37 = getelementptr inbounds float, float addrspace(1)* %in, i64 %idxprom36
  %14 = load float, float addrspace(1)* %arrayidx37, align 4
  %arrayidx40 = getelementptr float, float addrspace(1)* %arrayidx37, i64 1
  %15 = load float, float addrspace(1)* %arrayidx40, align 4
  %arrayidx43 = getelementptr float, float addrspace(1)* %arrayidx37, i64 2
  %16 = load float, float addrspace(1)* %arrayidx43, align 4
  %sub44 = fsub float %14, %0
  %sub47 = fsub float %15, %1
  %mul49 = fmul float %sub47, %sub47
  %17 = tail call float @llvm.fmuladd.f32(float %sub44, float %sub44, float %mul49)
  %sub50 = fsub float %16, %2
  %18 = tail call float @llvm.fmuladd.f32(float %sub50, float %sub50, float %17)
  %add53 = add nsw i32 %dx.0250, 2
  %idxprom54 = sext i32 %add53 to i64
  %arrayidx55 = getelementptr inbounds [5 x float], [5 x float] addrspace(2)* @weights, i64 0, i64 %idxprom54
  %19 = load float, float addrspace(2)* %arrayidx55, align 4
  %20 = load float, float addrspace(2)* %arrayidx58, align 4
  %mul59 = fmul float %19, %20
  %fneg = fneg float %18
  %mul60 = fmul float %fneg, %sigma
  %call61 = tail call spir_func float @_Z10native_expf(float noundef %mul60)
  %mul62 = fmul float %mul59, %call61
  %21 = tail call float @llvm.fmuladd.f32(float %mul62, float %14, float %sr.1254)
  %22 = tail call float @llvm.fmuladd.f32(float %mul62, float %15, float %sg.1253)
  %23 = tail call float @llvm.fmuladd.f32(float %mul62, float %16, float %sb.1252)
  %add66 = fadd float %total.1251, %mul62
  br label %cleanup

cleanup:
  %total.2 = phi float [ %add66, %if.end32 ], [ %total.1251, %for.body24 ]
  %sb.2 = phi float [ %23, %if.end32 ], [ %sb.1252, %for.body24 ]
  %sg.2 = phi float [ %22, %if.end32 ], [ %sg.1253, %for.body24 ]
  %sr.2 = phi float [ %21, %if.end32 ], [ %sr.1254, %for.body24 ]
  %inc = add nsw i32 %dx.0250, 1
  %cmp21 = icmp slt i32 %dx.0250, 2
  br i1 %cmp21, label %for.body24, label %for.cond.cleanup23

if.then131:
  %mul132 = fmul float %mul94, 1.024000e+03
  %conv133 = fptosi float %mul132 to i32
  %shr134 = lshr i32 %xor78, 8
  %xor135 = xor i32 %shr134, %conv133
  %24 = sext i32 %conv2 to i64
  %25 = getelementptr i32, i32 addrspace(1)* %histogram, i64 %24
  %arrayidx138 = getelementptr i32, i32 addrspace(1)* %25, i64 64
  store i32 %xor135, i32 addrspace(1)* %arrayidx138, align 4
  br label %if.end139

if.end139:
  %mul141 = fmul float %call110, 0x3FE2C8B440000000
  %26 = tail call float @llvm.fmuladd.f32(float %call108, float 0x3FD322D0E0000000, float %mul141)
  %27 = tail call float @llvm.fmuladd.f32(float %call112, float 0x3FBD2F1AA0000000, float %26)
  %cmp143 = fcmp ogt float %27, 0x3F847AE140000000
  br i1 %cmp143, label %if.then145, label %cleanup153

if.then145:
  %mul146 = fmul float %27, 6.400000e+01
  %conv147 = fptosi float %mul146 to i32
  %call148 = tail call spir_func i32 @_Z3minii(i32 noundef %conv147, i32 noundef 63)
  %idxprom149 = sext i32 %call148 to i64
  %arrayidx150 = getelementptr inbounds i32, i32 addrspace(1)* %histogram, i64 %idxprom149
  %call151 = tail call spir_func i32 @_Z10atomic_incPU3AS1Vi(i32 addrspace(1)* noundef %arrayidx150)
  br label %cleanup153

cleanup153:
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32 noundef)
declare spir_func i32 @_Z5clampiii(i32 noundef, i32 noundef, i32 noundef)
declare float @llvm.fmuladd.f32(float, float, float)
declare spir_func float @_Z10native_expf(float noundef)
declare spir_func float @_Z4fmaxff(float noundef, float noundef)
declare spir_func float @_Z4sqrtf(float noundef)
declare spir_func float @_Z4fminff(float noundef, float noundef)
declare spir_func i32 @_Z10atomic_incPU3AS1Vi(i32 addrspace(1)* noundef)
declare spir_func i32 @_Z3minii(i32 noundef, i32 noundef)

!opencl.ocl.version = !{!4}
!opencl.spir.version = !{!4}
!0 = !{i32 1, i32 1, i32 1, i32 0, i32 0, i32 0, i32 0}
!1 = !{!"none", !"none", !"none", !"none", !"none", !"none", !"none"}
!2 = !{!"float*", !"uchar4*", !"int*", !"int", !"int", !"float", !"uint"}
!3 = !{!"const", !"", !"", !"", !"", !"", !""}
!4 = !{i32 1, i32 2}
