// Package stage lowers the dialect of graphics shaders to what the back end takes.
//
// All that a thread finds in its registers becomes a parameter of the entry point, and
// program.Stage says where each lies. A buffer becomes a pointer parameter, so that the passes
// for kernels turn its accesses into messages. Outputs become writes to the URB or to render targets.
//
// A thread's payload has three areas, in this order:
//
//	fixed      r0 and what else the stage always gets: URB handles, barycentrics, a domain point
//	constants  the driver's runtime values, and what is pushed of the constant buffers
//	inputs     the attributes that are pushed
//
// Three passes fill them. BindBuffers (resources.go) runs first. Lower replaces inputs and outputs: vertices.go
// has the design for the stages that use the URB, and pixel.go for pixel shaders. Push (push.go) runs last, since
// constants get the registers that inputs leave.
package stage

import (
	"slices"
	"strconv"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/lower"
	"github.com/genplay-dev/genplay/core/internal/metadata"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
)

const (
	dword     = 4
	slotBytes = program.SlotBytes
	// maxPushed bounds the registers of constants and inputs together: three quarters of the 128, as in IGC
	// (PushAnalysis::BlockPushConstants).
	maxPushed = 96
)

// Shader is an entry point on its way through the passes of this package.
type Shader struct {
	// State is complete after Push, but for what depends on the SIMD width.
	State program.Stage

	f        *ir.Func
	t        *target.Target
	md       *metadata.Metadata
	settings graphics.Settings
	params   map[program.StageArgument]*ir.Value
	// inputs describes the parameters that hold a component of an attribute.
	inputs metadata.Map[uint32, metadata.Input]
	// outputs has the components that a pixel shader names of each render target, and then of depth.
	outputs [graphics.MaxTargets + 1]uint8
	// streams says that a geometry shader's source sets a stream, even if a pass proves that it never does.
	streams bool
	// bound says that BindBuffers has run, which it has not if Push is run alone.
	bound bool
	// prologue builds what goes before all other code.
	prologue *ir.Builder
	// exit is the one block that returns.
	exit *ir.Block
	// lingering is a pixel's variable live, if one that is discarded may come to a loop that it need not finish.
	lingering *ir.Value
}

// New starts on an entry point that graphics.Check has passed. functions is all that it can reach.
func New(f *ir.Func, functions []*ir.Func, t *target.Target, md *metadata.Metadata, settings graphics.Settings) *Shader {
	s := &Shader{f: f, t: t, md: md, settings: settings, params: map[program.StageArgument]*ir.Value{}}
	s.State.Kind, s.State.RegisterBytes = graphics.StageOf(f), t.GRFBytes
	s.State.Raster = settings.Raster
	s.checkSupported()
	if s.State.Kind == program.Compute {
		size := settings.GroupSizeOf(f)
		s.settings.GroupSize, md.Entry(f).GroupSize = size, size
		md.ComputeShader.MaxWorkGroupSize = max(md.ComputeShader.MaxWorkGroupSize, uint32(size[0]*size[1]*size[2]))
	}
	for _, function := range functions {
		for v := range function.Instructions {
			switch {
			case v.IsIntrinsic(ir.SetStream):
				s.streams = true
			case v.IsIntrinsic(ir.Output) && s.State.Kind == program.Pixel:
				s.noteOutput(v)
			}
		}
	}
	return s
}

// checkSupported refuses a target that cannot draw, and metadata that asks for what we lack.
func (s *Shader) checkSupported() {
	f, t, md := s.f, s.t, s.md
	switch {
	case !t.CanDraw():
		diag.Errorf(f.Pos, "graphics shaders are not supported on %s", t.Name).WithNote("it has no graphics pipeline").Raise()
	case len(md.Push.PushableAddresses) > 0:
		diag.Fail(f.Pos, "stateless push is not supported, and pushInfo lists pushableAddresses")
	case len(md.Push.BindlessPushInfo) > 0:
		diag.Fail(f.Pos, "bindless push is not supported, and pushInfo lists bindlessPushInfo")
	case len(md.RasterizerOrderedViews) > 0 || len(md.RasterizerOrderedByteAddressBuffer) > 0:
		diag.Fail(f.Pos, "rasterizer-ordered views are not supported, and the metadata lists some")
	case md.ShaderData.NumReplicas > 1:
		diag.Fail(f.Pos, "replication for several views is not supported, and shaderData has %d replicas",
			md.ShaderData.NumReplicas)
	case s.State.Kind == program.Pixel && md.PixelShader.NumSamples > 1:
		diag.Fail(f.Pos, "multisampling is not supported, and psInfo has %d samples", md.PixelShader.NumSamples)
	}
}

// Lower replaces inputs, outputs, system values and sampling. It runs when helper functions have
// been inlined and loops unrolled, since most indexes must be constants.
func (s *Shader) Lower() (changed bool) {
	for v := range s.f.Instructions {
		graphics.CheckCall(v, s.State.Kind)
	}
	s.prologue = ir.NewBuilder(&ir.Block{Func: s.f}, s.f.Pos)
	s.mergeReturns()
	s.f.Rewrite(s.lowerShared)
	switch s.State.Kind {
	case program.Pixel:
		s.lowerPixel()
	case program.Compute:
		s.lowerCompute()
	default:
		s.lowerVertices()
	}
	s.f.Entry().Insert(0, s.prologue.Block.Instrs...)
	s.updateSignature()
	if s.lingering != nil {
		s.endLoopsWhenDead()
	}
	promoteVariables(s.f)
	s.lowerTextures()
	return true
}

// mergeReturns gives the thread one place to end. A trap leads there too, so the outputs so far are written.
func (s *Shader) mergeReturns() {
	s.f.SortBlocks()
	var ends []*ir.Block
	for _, b := range s.f.Blocks {
		if len(b.Succs) == 0 {
			ends = append(ends, b)
		}
	}
	if len(ends) == 0 {
		diag.Fail(s.f.Pos, "%s never returns", s.f.Name)
	}
	if s.State.Kind == program.Compute {
		return // it has no outputs to write, and its traps end work-items as a kernel's do
	}
	if len(ends) == 1 && ends[0].Terminator().Op == ir.OpRet {
		s.exit = ends[0]
		return
	}
	s.exit = s.f.NewBlock("end")
	var pos diag.Pos
	for _, b := range ends {
		pos = b.Terminator().Pos
		b.Instrs = slices.DeleteFunc(b.Instrs, func(v *ir.Value) bool { return v.IsIntrinsic(ir.Trap) || v.Op.IsTerminator() })
		ir.NewBuilder(b, pos).Br(s.exit)
	}
	ir.NewBuilder(s.exit, pos).Emit(ir.OpRet, ir.Void)
}

// splitExit gives the return a block of its own, so that a branch can skip all other code.
func (s *Shader) splitExit() {
	last := s.exit
	s.exit = last.Split(len(last.Instrs)-1, "end")
	ir.NewBuilder(last, s.exit.Terminator().Pos).Br(s.exit)
}

// lowerCompute turns a compute shader's system values into the IDs that a kernel has.
func (s *Shader) lowerCompute() {
	s.f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if v.IsIntrinsic(ir.LocalSize) || v.IsIntrinsic(ir.EnqueuedLocalSize) {
			// The sub-group functions ask for it.
			return int32Const(s.settings.GroupSize[min(uint(constantOperand(v, 0, "dimension")), 2)])
		}
		if v.IsIntrinsic(ir.SubGroupID) {
			return lower.SubGroupFromIDs(b, s.settings.GroupSize)
		}
		if !v.IsIntrinsic(ir.SystemValue) {
			return v
		}
		id, d := ir.GroupID, constantOperand(v, 0, "usage")-int(graphics.GroupIDX)
		if d >= 3 {
			id, d = ir.LocalID, d-3
		}
		if id == ir.LocalID && s.settings.GroupSize[d] == 1 {
			return result(b, v, int32Const(0))
		}
		return result(b, v, b.Intrinsic(id, ir.I32, int32Const(d)))
	})
}

// param returns the parameter for a place in the payload, and adds it if there is none.
func (s *Shader) param(name string, t *ir.Type, where program.StageArgument) *ir.Value {
	if s.params[where] == nil {
		p := s.f.NewValue(ir.OpParam, t)
		p.Name, p.Pos = name, s.f.Pos
		p.Imm = uint64(len(s.f.Params))
		p.Aux = &ir.ParamAttrs{Varying: where.Varying}
		s.f.Params = append(s.f.Params, p)
		s.params[where] = p
		s.State.Arguments = append(s.State.Arguments, where)
		s.State.Arguments[p.Imm].Name = name
	}
	return s.params[where]
}

// updateSignature makes the new parameters part of the signature.
func (s *Shader) updateSignature() {
	types := make([]*ir.Type, len(s.f.Params))
	for i, p := range s.f.Params {
		types[i] = p.Type
		p.ID = int32(i)
	}
	if !slices.Equal(types, s.f.Type.Fields) {
		s.f.NoteEdit()
	}
	s.f.Type = ir.FuncType(ir.Void, types, false)
	s.f.Renumber()
}

// fixedLanes is a fixed register with a dword for each channel.
func (s *Shader) fixedLanes(name string, t *ir.Type, register int) *ir.Value {
	return s.param(name, t, program.StageArgument{Offset: register * s.t.GRFBytes, Varying: true})
}

// fixedDword is a dword of the fixed registers that all channels share.
func (s *Shader) fixedDword(name string, index int) *ir.Value {
	return s.param(name, ir.I32, program.StageArgument{Offset: index * dword})
}

// input is a pushed input, which is component 4*attribute + c as pushInfo counts them.
func (s *Shader) input(name string, component, offset int, mode graphics.Mode, varying bool) *ir.Value {
	count := len(s.f.Params)
	p := s.param(name, ir.Float, program.StageArgument{Area: program.InputArea, Offset: offset, Varying: varying})
	if len(s.f.Params) > count {
		input := metadata.Input{Index: uint32(component), ArgIndex: int32(count), InterpolationMode: int32(mode)}
		s.inputs = append(s.inputs, metadata.Entry[uint32, metadata.Input]{Key: input.Index, Value: input})
	}
	return p
}

// variable is a value that the code keeps up to date, and that starts as initial.
func (s *Shader) variable(name string, initial *ir.Value) *ir.Value {
	v := s.prologue.Alloca(initial.Type, dword)
	v.Name = name
	s.prologue.Store(initial, v, dword)
	return v
}

func load(b *ir.Builder, variable *ir.Value) *ir.Value {
	return b.Load(variable.ElemType(), variable, dword)
}

// storeMasked sets a variable to x if the given bit of mask is set.
func storeMasked(b *ir.Builder, variable, x, mask *ir.Value, bit int) {
	isWritten := b.CompareInt(ir.NE, b.BinaryInt(ir.OpAnd, mask, 1<<bit), 0)
	b.Store(b.Select(isWritten, x, load(b, variable)), variable, dword)
}

func numbered(name string, n int) string { return name + strconv.Itoa(n) }

// componentName spells dword 4*n + c of a list of vectors.
func componentName(name string, component int) string {
	return numbered(name, component/4) + "." + "xyzw"[component%4:][:1]
}

// CheckLegal reports what only a kernel can do, in a shader that all passes have been through.
func (s *Shader) CheckLegal() {
	for v := range s.f.Instructions {
		inGroup := s.State.Kind == program.Compute
		switch id := v.Intrinsic(); {
		case v.Op == ir.OpPtrToInt && v.Args[0].Op == ir.OpParam:
			diag.Fail(v.Pos, "a shader's buffer has no flat address, which 64-bit atomics and generic pointers need")
		case v.Op == ir.OpCall && (v.Callee() == nil || v.Callee().Defined()):
			diag.Fail(v.Pos, "a shader cannot make recursive or indirect calls")
		case v.Op != ir.OpIntrinsic:
		case ir.LocalID <= id && id <= ir.WorkDim && (!inGroup || id > ir.GroupID), id == ir.PrintfBuffer:
			diag.Fail(v.Pos, "a %s shader cannot call OpenCL's work-item functions or printf", s.State.Kind)
		case ir.SurfaceLoad <= id && id <= ir.SurfaceCmpXchg && v.Surface() == ir.LocalSurface && !inGroup:
			diag.Fail(v.Pos, "a %s shader has no groupshared memory", s.State.Kind)
		case id == ir.Barrier:
			graphics.CheckCall(v, s.State.Kind)
		}
	}
}
