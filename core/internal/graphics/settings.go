package graphics

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/metadata"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/report"
)

// Stages lists the stages in the order of the pipeline.
var Stages = [...]program.StageKind{
	program.Vertex, program.Hull, program.Domain, program.Geometry, program.Pixel, program.Compute,
}

// StageOf returns the stage whose entry point f is, or "".
func StageOf(f *ir.Func) program.StageKind {
	name, marked := f.Attrs.Get(ir.StageAttr)
	stage := program.StageKind(name)
	if !marked || slices.Contains(Stages[:], stage) {
		return stage
	}
	err := diag.Errorf(f.Pos, "there is no stage named %q", name)
	switch name {
	case "mesh", "task", "amplification":
		err = diag.Errorf(f.Pos, "mesh and task shaders are not supported")
	case "raytracing", "raygen", "raygeneration", "intersection", "anyhit", "closesthit", "miss", "callable":
		err = diag.Errorf(f.Pos, "ray-tracing stages are not supported")
	}
	panic(err.WithNote("the stages are vertex, hull, domain, geometry, pixel and compute"))
}

// IsIn reports whether m has a graphics shader.
func IsIn(m *ir.Module) bool { return slices.ContainsFunc(m.Kernels(), (*ir.Func).IsShader) }

// Settings is what a module says of its stages.
type Settings struct {
	// GroupSize is that of a compute shader which states none of its own. See GroupSizeOf.
	GroupSize [3]int
	// Layout is nil unless the shaders are Vulkan's.
	Layout *report.PipelineLayout

	// A hull shader makes OutputPoints control points of PointAttributes each, and PatchConstants
	// more for the whole patch. A domain shader reads them.
	InputPoints, OutputPoints       int
	PointAttributes, PatchConstants int
	HullDispatch                    HullDispatch
	// PointHeader counts the slots before a control point's attributes. They are the first of a vertex's entry.
	PointHeader int

	InputVertices, MaxOutputVertices, Instances int

	// InputHeader and OutputHeader count the slots before a vertex entry's attributes: 2, or 4 with
	// clip distances. Attribute n is in the n-th slot after them.
	InputHeader, OutputHeader int

	Raster program.RasterState
	// DiscardEnds says that nothing may count on a discarded pixel's running on, and that it might loop forever if it did.
	DiscardEnds bool
}

// PointSlots is the size of a control point in a patch's entry.
func (s *Settings) PointSlots() int { return s.PointHeader + s.PointAttributes }

// HullDispatch says what one thread of a hull shader runs.
type HullDispatch uint8

// The ways. A module that names none leaves the choice to the target.
const (
	AnyDispatch HullDispatch = iota
	SinglePatch
	MultiPatch
)

// settingNames lists the variables that are settings, and no memory.
var settingNames = [...]string{
	"ThreadGroupSize_X", "ThreadGroupSize_Y", "ThreadGroupSize_Z", "TessInputControlPointCount", "HSOutputControlPointCount",
	"MaxNumOfInputSignatureEntries", "MaxNumOfOutputSignatureEntries", "MaxNumOfPatchConstantSignatureEntries",
	"GsInputPrimitiveType", "GsOutputPrimitiveTopology", "GsMaxOutputVertices", "GsInstanceCount",
	"ControlPointHeaderSlots", "VertexHeaderSlots", "CullDistanceMask", "VulkanViewport", "EarlyDepthTest",
	"DiscardEndsLoops",
}

// IsSetting reports whether g is one of the variables that Read reads.
func IsSetting(g *ir.Global) bool { return slices.Contains(settingNames[:], g.Name) }

// primitiveVertices counts the vertices of each type of input primitive, as Direct3D numbers them.
var primitiveVertices = [...]int{1: 1, 2: 2, 3: 3, 6: 4, 7: 6}

// Read collects the settings of a module that no pass has changed.
func Read(m *ir.Module, md *metadata.Metadata) Settings {
	// pos is that of the last setting that was found, for the errors that concern its value.
	var pos diag.Pos
	setting := func(name string, fallback, least, most int) int {
		for _, g := range m.Globals {
			if g.Name == name {
				pos = g.Pos
				return number(g.Init, pos, "@"+name, least, most)
			}
		}
		return fallback
	}
	used := findUses(m)
	s := Settings{InputHeader: 2, OutputHeader: 2, Layout: readLayout(m)}
	for d := range s.GroupSize {
		s.GroupSize[d] = setting(settingNames[d], 1, 1, maxGroupItems)
	}
	if items := s.GroupSize[0] * s.GroupSize[1] * s.GroupSize[2]; items > maxGroupItems {
		diag.Fail(pos, "a thread group has %d items, and the limit is %d", items, maxGroupItems)
	}
	s.InputPoints = setting("TessInputControlPointCount", 3, 1, 32)
	s.OutputPoints = setting("HSOutputControlPointCount", s.InputPoints, 1, 32)
	s.PointAttributes = setting("MaxNumOfOutputSignatureEntries", used.pointAttributes, 0, MaxAttributes)
	s.PatchConstants = setting("MaxNumOfPatchConstantSignatureEntries", used.patchConstants, 0, MaxAttributes)
	s.InputVertices = primitiveVertices[setting("GsInputPrimitiveType", 3, 1, 7)]
	if s.InputVertices == 0 {
		diag.Fail(pos, "@GsInputPrimitiveType must be 1 (points), 2 (lines), 3 (triangles), "+
			"or 6 or 7 for the last two with adjacency")
	}
	s.MaxOutputVertices = setting("GsMaxOutputVertices", used.outputVertices, 1, 256)
	s.Instances = max(setting("GsInstanceCount", 1, 0, 32), 1)
	if node := ir.FindMetadata(m.Metadata, "HullShaderDispatchMode"); node != nil {
		s.HullDispatch = dispatchMode(node)
	}
	s.PointHeader = setting("ControlPointHeaderSlots", 0, 0, 4)
	s.Raster = program.RasterState{
		Vulkan:     setting("VulkanViewport", 0, 0, 1) != 0,
		EarlyDepth: setting("EarlyDepthTest", 0, 0, 1) != 0 || md.PixelShader.ForceEarlyZ,
		Culls:      uint8(setting("CullDistanceMask", 0, 0, 0xFF)),
	}
	s.DiscardEnds = setting("DiscardEndsLoops", 0, 0, 1) != 0
	used.clips = used.clips || setting("VertexHeaderSlots", 2, 2, 4) > 2
	if used.clips || md.URBInfo.Has64BVertexHeaderInput {
		s.InputHeader = 4
	}
	if used.clips || md.URBInfo.Has64BVertexHeaderOutput {
		s.OutputHeader = 4
	}
	return s
}

const maxGroupItems = 1024

// GroupSizeOf is the size of a compute shader's thread groups. As a kernel does, it may require one of its own.
func (s *Settings) GroupSizeOf(f *ir.Func) (size [3]int) {
	const name = "reqd_work_group_size"
	node := ir.FindMetadata(f.Metadata, name)
	if node == nil || len(node.Items) != len(size) || slices.Contains(node.Items, nil) {
		return s.GroupSize
	}
	for d, item := range node.Items {
		size[d] = number(item.Value, f.Pos, "each of !"+name, 1, maxGroupItems)
	}
	if items := size[0] * size[1] * size[2]; items > maxGroupItems {
		diag.Fail(f.Pos, "a thread group has %d items, and the limit is %d", items, maxGroupItems)
	}
	return size
}

func number(v *ir.Value, pos diag.Pos, name string, least, most int) int {
	if v == nil || v.Op != ir.OpConst || !v.Type.IsInt() || v.Imm < uint64(least) || v.Imm > uint64(most) {
		diag.Fail(pos, "%s must be an integer from %d to %d", name, least, most)
	}
	return int(v.Imm)
}

func dispatchMode(root *ir.Node) HullDispatch {
	var mode *ir.Value
	if len(root.Items) > 0 && root.Items[0] != nil && len(root.Items[0].Items) > 0 && root.Items[0].Items[0] != nil {
		mode = root.Items[0].Items[0].Value
	}
	switch number(mode, root.Pos, "!HullShaderDispatchMode", 0, 2) {
	case 0:
		return SinglePatch
	case 1:
		diag.Fail(root.Pos, "dual-patch dispatch is not supported: !HullShaderDispatchMode must be 0 (one patch) or 2 (several)")
	}
	return MultiPatch
}

// uses is what a module's calls imply for the settings that it leaves out.
type uses struct {
	pointAttributes, patchConstants, outputVertices int
	clips                                           bool
}

func findUses(m *ir.Module) uses {
	u := uses{outputVertices: 1}
	// An index that is computed could be any.
	cover := func(count *int, index *ir.Value) {
		if index.Op != ir.OpConst {
			*count = MaxAttributes
			return
		}
		*count = max(*count, int(min(index.Imm+1, MaxAttributes)))
	}
	for _, f := range m.Funcs {
		for v := range f.Instructions {
			if v.Op != ir.OpIntrinsic {
				continue
			}
			switch id := v.Intrinsic(); id {
			case ir.ControlPointOutput:
				cover(&u.pointAttributes, v.Args[4])
			case ir.ControlPointInput:
				cover(&u.pointAttributes, v.Args[1])
			case ir.PatchConstantOutput:
				cover(&u.patchConstants, v.Args[4])
			case ir.PatchConstantInput:
				cover(&u.patchConstants, v.Args[0])
			case ir.Output, ir.GeometryOutput:
				u.clips = u.clips || v.Args[4].IsInt(int64(ClipLow)) || v.Args[4].IsInt(int64(ClipHigh))
				if id == ir.GeometryOutput {
					cover(&u.outputVertices, v.Args[6])
				}
			}
		}
	}
	return u
}
