package graphics

import (
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// stageSet has a bit for each of Stages.
type stageSet uint8

const (
	vs stageSet = 1 << iota
	hs
	ds
	gs
	ps
	cs
	anyStage = 1<<len(Stages) - 1
)

func (s stageSet) has(stage program.StageKind) bool {
	return stage != "" && s>>slices.Index(Stages[:], stage)&1 != 0
}

// offered says which stages have each intrinsic. Others of the dialect are in all, and LLVM's too.
var offered = [ir.NumIntrinsics]stageSet{
	ir.InputComponent: vs | ps, ir.InputAttribute: vs | ps, ir.Output: vs | ds | ps,
	ir.URBRead: hs | ds | gs, ir.URBReadOutput: hs, ir.URBWrite: vs | hs | ds | gs,
	ir.RTWrite: ps, ir.Discard: ps, ir.IsHelper: ps,
	ir.GradientX: ps, ir.GradientY: ps, ir.GradientXFine: ps, ir.GradientYFine: ps,
	ir.Interpolate: ps, ir.PullCentroidBarys: ps, ir.PullSnappedBarys: ps, ir.Sample: ps, ir.SampleBias: ps,
	ir.SampleCompare: ps, ir.SampleCompareBias: ps, ir.SampleCompareBiasClamped: ps, ir.QueryLOD: ps,
	ir.HullInput: hs, ir.ControlPointID: hs, ir.ControlPointOutput: hs, ir.PatchConstantOutput: hs, ir.TessFactorsOutput: hs,
	ir.ControlPointInput: ds, ir.PatchConstantInput: ds,
	ir.GeometryInput: gs, ir.GeometryOutput: gs, ir.EndPrimitive: gs, ir.SetStream: gs, ir.CutHeader: gs,
	ir.Barrier: hs | cs,
}

// usageStages says which stages have each system value.
var usageStages = [...]stageSet{
	PositionX: ps, PositionX + 1: ps, PositionX + 2: ps, PositionX + 3: ps, Face: ps, Coverage: ps,
	PrimitiveID: hs | ds | gs | ps, InstanceID: vs | gs, VertexID: vs, ControlPoint: hs,
	GroupIDX: cs, GroupIDX + 1: cs, GroupIDX + 2: cs,
	LocalIDX: cs, LocalIDX + 1: cs, LocalIDX + 2: cs,
	DomainU: ds, DomainU + 1: ds, DomainU + 2: ds,
}

// outputStages says which stages have each type of output.
var outputStages = [...]stageSet{
	Attribute: anyStage, Position: vs | ds | gs, ClipLow: vs | ds | gs, ClipHigh: vs | ds | gs, Depth: ps,
	Viewport: vs | ds | gs, Layer: vs | ds | gs, PointSize: vs | ds | gs,
}

const multisampling = "multisampling"

// refusals names the features that other intrinsics belong to, by parts of their names.
var refusals = [...]struct {
	feature string
	parts   []string
}{
	{multisampling, []string{"SampleIndex", "SampleOffset", "typedreadMS", "typedwriteMS", "RenderTargetReadSampleFreq"}},
	{"dual-source blending", []string{"DualBlend"}},
	{"mesh shading", []string{"Mesh", "Task"}},
	{"ray tracing", []string{"Ray", "Hit", "RTStack", "BindlessThreadDispatch"}},
}

func refuse(v *ir.Value, feature string) { diag.Fail(v.Pos, "%s is not supported", feature) }

// Check raises an error for the first use of the dialect that its entry point cannot make.
func Check(m *ir.Module) {
	calls := analysis.Calls(m)
	for _, entry := range m.Kernels() {
		stage := StageOf(entry)
		if stage != "" && len(entry.Params) > 0 {
			diag.Errorf(entry.Pos, "a %s shader takes no arguments", stage).
				WithNote("its inputs and outputs are intrinsics").Raise()
		}
		for _, f := range calls.Reachable(entry) {
			for v := range f.Instructions {
				CheckCall(v, stage)
				// Only the library asks for this, and its code has no place in the source.
				if v.IsIntrinsic(ir.FirstLocalID) && stage != "" && stage != program.Compute {
					diag.Fail(entry.Pos, "a %s shader cannot call OpenCL's work-item functions: it has no work-group", stage)
				}
			}
		}
	}
}

// CheckCall checks one instruction, as far as its operands are constants. An OpenCL kernel's stage is "".
func CheckCall(v *ir.Value, stage program.StageKind) {
	if callee := v.Callee(); callee != nil && stage != "" && !callee.Defined() && strings.HasPrefix(callee.Name, ir.GenISA) {
		refuseByName(v, callee.Name)
		diag.Fail(v.Pos, "the intrinsic %s is not supported", callee.Name)
	}
	if v.Op != ir.OpIntrinsic {
		return
	}
	switch id := v.Intrinsic(); {
	case stage == "" && id.IsGraphics():
		diag.Errorf(v.Pos, "%s needs a graphics shader", id).
			WithNote(`name the entry point's stage, as in "%s"="pixel"`, ir.StageAttr).Raise()
	case id == ir.HWPow || id.IsStageOperation():
		diag.Fail(v.Pos, "%s is for the compiler's own use", id)
	case stage == "":
	case offered[id] != 0 && !offered[id].has(stage):
		diag.Fail(v.Pos, "a %s shader cannot call %s", stage, id)
	case id.UsesTexture():
		checkTextureAccess(v)
	case id.IsGraphics():
		refuseByName(v, id.String())
		checkOperands(v, stage)
	}
}

func refuseByName(v *ir.Value, name string) {
	for _, refusal := range refusals {
		for _, part := range refusal.parts {
			if strings.Contains(name, part) {
				diag.Fail(v.Pos, "%s is not supported, and %s belongs to it", refusal.feature, name)
			}
		}
	}
}

func checkOperands(v *ir.Value, stage program.StageKind) {
	// known gives an operand if it is a constant, and otherwise a number that passes.
	known := func(i int, otherwise uint64) uint64 {
		if v.Args[i].Op == ir.OpConst {
			return v.Args[i].Imm
		}
		return otherwise
	}
	below := func(i int, what string, limit uint64) {
		if known(i, 0) >= limit {
			diag.Fail(v.Pos, "the %s of %s must be below %d, not %d", what, v.Intrinsic(), limit, v.Args[i].Imm)
		}
	}
	attributes := uint64(MaxAttributes)
	if stage == program.Pixel {
		attributes += uint64(len(builtInInputs))
	}
	switch id := v.Intrinsic(); id {
	case ir.InputComponent, ir.InputAttribute:
		below(0, "input", 4*attributes)
		if id == ir.InputAttribute {
			below(0, "attribute", attributes)
		}
		switch mode := Mode(known(1, uint64(Flat))); {
		case stage != program.Pixel:
		case mode == PerspectiveSample || mode == LinearSample:
			refuse(v, multisampling)
		case mode < Flat || mode > LinearCentroid:
			diag.Fail(v.Pos, "a pixel shader has no interpolation mode %d", mode)
		}
	case ir.Interpolate:
		below(0, "input", 4*attributes)
	case ir.HullInput, ir.ControlPointInput, ir.GeometryInput:
		below(1, "attribute", MaxAttributes)
	case ir.SystemValue:
		switch usage := known(0, 0); {
		case v.Args[0].Op != ir.OpConst:
		case usage == uint64(SampleIndex):
			refuse(v, multisampling)
		case usage >= uint64(len(usageStages)) || !usageStages[usage].has(stage):
			diag.Fail(v.Pos, "a %s shader has no system value %d", stage, usage)
		}
	case ir.Output, ir.GeometryOutput:
		switch kind := known(4, 0); {
		case stage == program.Pixel && (v.Args[4].Op != ir.OpConst || v.Args[5].Op != ir.OpConst):
			diag.Fail(v.Pos, "the type and the index of a pixel shader's output must be written as constants")
		case kind == uint64(SampleMask):
			refuse(v, multisampling)
		case kind == uint64(Stencil):
			refuse(v, "stencil output")
		case kind >= uint64(len(outputStages)) || !outputStages[kind].has(stage):
			diag.Fail(v.Pos, "a %s shader has no output of type %d", stage, kind)
		case kind != uint64(Attribute):
		case stage == program.Pixel:
			below(5, "render target", MaxTargets)
		default:
			below(5, "attribute", MaxAttributes)
		}
	case ir.RTWrite:
		if known(WriteHasMask, 0)|known(WritePerSample, 0) != 0 {
			refuse(v, multisampling)
		}
		if known(WriteHasStencil, 0) != 0 {
			refuse(v, "stencil output")
		}
		below(WriteTarget, "render target", MaxTargets)
	case ir.SetStream:
		below(0, "stream", 4)
	}
}
