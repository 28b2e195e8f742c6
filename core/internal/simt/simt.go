// Package simt generates vISA in which each channel of a thread runs one work-item.
//
// It takes IR that has been lowered to what the hardware can do. A uniform value becomes a scalar,
// computed once for the thread. A varying one becomes a variable with an element for each channel,
// or two of them where the SIMD width is more than an instruction can cover.
//
// Prepare does what holds for every width: it finds what is uniform, which values their users absorb
// (fold.go, ternary.go), and which branches need a goto (branch.go). Generate then walks the blocks once,
// and gives each value a place (place.go). Instructions may be ones that the hardware lacks, such as a
// product of two dwords, and phis are left as copies. Package finalize deals with both.
//
// At SIMD16, with n uniform and x varying:
//
//	%m = add i32 %n, 1            add (M1_NM, 1) m n 1:d
//	%h = and i32 %x, 65535        nothing: its place is the low word of each of x's dwords
//	%y = add i32 %h, %m           add (M1, 16) y x<2;1,0>:uw m<0;1,0>
package simt

import (
	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/isel"
	"github.com/genplay-dev/genplay/core/internal/lean"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// Shader is a function with all that is known of it before a SIMD width is chosen.
type Shader struct {
	// Stage is nil unless f is a graphics shader.
	Stage *program.Stage
	// GroupSize is the work-group size that a kernel requires, or zeros.
	GroupSize [3]int
	// Placed may be nil.
	Placed PlaceObserver

	f     *ir.Func
	t     *target.Target
	mode  ir.FloatMode
	loops *analysis.LoopNest
	users ir.Users
	*analysis.Uniformity
	// folded marks the values that get no instruction, because their users absorb them.
	folded []bool
	// subDwords marks those of them that are a byte or a word of their operand.
	subDwords []bool
	// madProducts marks those that are the product of an integer mad. It is nil if the GPU has none.
	madProducts []bool
	// parks marks the blocks that end in a goto, which parks channels, and not in a jmpi.
	parks []bool
	// arrays has those in registers, by number. gathers says that some load has a varying index into one.
	arrays  []registerArray
	gathers bool
	// functions has what a kernel can reach, and callees the index of each there.
	functions []*Shader
	callees   map[*ir.Func]int32
}

// Prepare analyses a function that isel.Layout has ordered.
func Prepare(f *ir.Func, t *target.Target, mode ir.FloatMode) *Shader {
	s := &Shader{f: f, t: t, mode: mode, loops: analysis.Loops(f), users: f.Users()}
	s.Uniformity = analysis.FindUniform(f, s.loops, s.users)
	s.findFolds()
	if t.HasTernaryIntegers {
		s.findTernaryFolds()
	}
	if !t.HasAlign16 {
		s.findIntegerMads()
	}
	s.findGotos()
	s.findArrays()
	return s
}

// stage is what differs between kinds of shader: what a thread starts with, and how it ends.
type stage interface {
	// begin lays out the payload and emits what must run first.
	begin()
	// input finds a parameter, or the result of an intrinsic that only this stage has.
	input(v *ir.Value) (place, bool)
	end()
}

// generator makes the code for one SIMD width.
type generator struct {
	*Shader
	k     *visa.Kernel
	info  *program.Kernel
	stage stage
	// A varying value has parts variables, each of width channels.
	parts, width int

	// places has where each value lives, and incoming where the predecessors of a phi leave its next value.
	places, incoming []place
	// payloads has the data of a store whose operands are computed straight into it.
	payloads map[*ir.Value]place
	laneIDs  visa.Operand
	array    arrayState
	lastFlag testedFlag
	rounding isel.RoundingSwitch
	// samplerHeaders has the latest that was made with each control dword.
	samplerHeaders map[uint64]visa.Operand
	// sharesHeaders says that they are made at the kernel's start.
	sharesHeaders bool
	// privateStarts has the latest address that was made for each size of private variable, as if it were the first.
	privateStarts map[int64]place
	// tableOffsets has those of the latest few indirect shuffles.
	tableOffsets map[tableIndex]visa.Operand
	// accumulates marks the matrix products that add to the variable of a loop's phis.
	accumulates map[*ir.Value]bool
	// factors has the variables of their factors. It is nil if the GPU multiplies no matrices.
	factors map[*ir.Value]*factorRows
	// fedBefore has, for some of those phis, the predecessor that finds their first value in place already.
	fedBefore map[*ir.Value]*ir.Block
	// headers2D has the headers of 2D blocks that are filled in so far, and hoistedHeaders those that each block fills
	// in for a loop after it.
	headers2D      map[headerKey]*header2D
	hoistedHeaders map[*ir.Block][]*ir.Value
	// lateIncrements has the block's increments of loop counters that are yet to be emitted.
	lateIncrements []*ir.Value
	// words has the registers that carry arguments and results.
	words []place

	block *visa.Block
	// firstVar is the first variable that was made for the current block.
	firstVar visa.VarID
	// firstBlock has the index of the vISA block that starts each IR block, and then that of the exit.
	firstBlock []int32
	pos        diag.Pos
	// scalar says that instructions are emitted once for the thread rather than for each channel. Comments call
	// that choice the current shape.
	scalar bool
}

// Generate returns the code for a width, and what a driver must know to launch it.
func (s *Shader) Generate(simd int) (*visa.Kernel, *program.Kernel) {
	info := &program.Kernel{Name: s.f.Name, SIMD: simd, GRFCount: s.t.GRFCount}
	g := s.newGenerator(visa.NewKernel(s.f.Name, s.t, simd), info)
	if !lean.Build && s.Stage != nil {
		g.stage = g.newGraphics()
	} else {
		g.stage = &compute{generator: g}
		g.sharesHeaders = len(s.functions) == 0 && s.samplesInManyBlocks()
	}
	g.startBlock("")
	g.setFloatModes()
	g.generate()
	return g.k, g.info
}

func (s *Shader) newGenerator(k *visa.Kernel, info *program.Kernel) *generator {
	k.Pos = s.f.Pos
	width := min(k.SIMD, 2*s.t.NativeWidth())
	return &generator{
		Shader: s, k: k, info: info, width: width, parts: k.SIMD / width, pos: s.f.Pos,
		places: make([]place, s.f.NumValues()), incoming: make([]place, s.f.NumValues()),
		payloads: map[*ir.Value]place{}, samplerHeaders: map[uint64]visa.Operand{}, privateStarts: map[int64]place{},
	}
}

func (g *generator) generate() {
	g.stage.begin()
	g.beginArrays()
	if g.t.HasMatrixUnit {
		g.placeAccumulators()
	}
	if g.t.Has2DBlocks {
		g.findHoistedHeaders()
	}
	for _, b := range g.f.Blocks {
		g.firstBlock = append(g.firstBlock, g.startBlock(b.Name))
		for _, v := range b.Instrs {
			if g.isLateIncrement(v) {
				g.lateIncrements = append(g.lateIncrements, v)
				continue
			}
			g.pos, g.scalar = v.Pos, g.Uniform(v) && (!g.isGraphics() || !g.isOnlySent(v))
			g.instruction(v)
		}
	}
	g.firstBlock = append(g.firstBlock, g.startBlock("exit"))
	g.stage.end()
	isel.ResolveBranches(g.k, g.firstBlock)
	if !lean.Build && g.Placed != nil {
		g.tellPlaces()
	}
}

// startBlock returns the index of a new vISA block, which takes the instructions from here on.
func (g *generator) startBlock(name string) int32 {
	g.block = &visa.Block{Name: name}
	g.lastFlag = testedFlag{} // no flag outlives its block
	g.firstVar = visa.VarID(len(g.k.Vars))
	g.k.Blocks = append(g.k.Blocks, g.block)
	return int32(len(g.k.Blocks) - 1)
}

// setFloatModes sets cr0 at the start of a kernel that computes in floats, itself or in a function.
func (g *generator) setFloatModes() {
	bits := isel.ControlBits(g.mode)
	if bits == 0 { // the mode that a thread starts in
		return
	}
	for v := range g.Reach {
		if v.Type.IsFloat() || len(v.Args) > 0 && v.Args[0].Type.IsFloat() {
			cr0 := visa.Arch(gen.Control, gen.UD)
			g.unmasked(1, gen.Or, cr0, cr0, visa.Imm(gen.UW, bits))
			return
		}
	}
}

func (g *generator) instruction(v *ir.Value) {
	if change, needed := g.rounding.Before(v, g.mode); needed {
		g.append(change)
	}
	switch {
	case v.Op.IsTerminator():
		g.fillHoistedHeaders(v)
		g.endHomeOfArrays(v.Block)
		g.terminator(v)
	case v.Op == ir.OpCall:
		g.call(v)
	case v.Op == ir.OpPhi:
		if !g.places[v.ID].exists() { // an accumulator has its place already
			g.op(gen.Mov, g.define(v), g.incomingOf(v))
		}
	case v.Op == ir.OpIntrinsic:
		g.intrinsic(v)
	case v.Op.IsCast():
		g.cast(v)
	default:
		g.operation(v)
	}
}

// unsupported reports something that the lowering passes should have removed.
func unsupported(v *ir.Value) {
	panic("no code for " + v.OperationName() + " in this form")
}
