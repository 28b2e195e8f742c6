package pipeline

import (
	"iter"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/lean"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/simt"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/vector"
	"github.com/genplay-dev/genplay/core/internal/visa"
	"github.com/genplay-dev/genplay/core/internal/visaasm"
)

// Source is a kernel as one of the three ways to vISA holds it: the SIMT back end, the vector back end, or a text.
type Source interface {
	// Generate makes the kernel's vISA afresh. Only the SIMT back end has a use for the width.
	Generate(simd int) (*visa.Kernel, *program.Kernel)
	// Reach yields the IR of the kernel and of the functions that it calls, and Parts lists those, the kernel
	// first. A text has neither.
	Reach(yield func(*ir.Value) bool)
	Parts() []Divergence
	// IDs finds which of its IDs the kernel reads.
	IDs() IDUse

	// widths lists the SIMD widths to search, narrowest first, and says why if it is not for registers to decide.
	widths(u *Unit) (widths []int, reason string)
	// allows reports whether the kernel would be right at a width that was not chosen.
	allows(u *Unit, simd int) bool
	// whyNot explains why the search never came to a width.
	whyNot(u *Unit, simd, chosen int) string
	// countAccesses fills in the figures on messages. insts is the finished code.
	countAccesses(f *Figures, t *target.Target, insts []gen.Inst)
}

// Divergence is how a function's channels may differ.
type Divergence interface {
	Func() *ir.Func
	Uniform(v *ir.Value) bool
	HasDivergentExit(l *analysis.Loop) bool
}

// IDUse is what a kernel reads of its place in a launch.
type IDUse struct {
	// Dimensions is one more than the highest in which it reads an ID.
	Dimensions int
	// Group says that it reads an ID of its work-group.
	Group bool
}

// wantedKernels lists those that code is to be made for. One from IR gets its Source in Table.EachKernel.
func (u *Unit) wantedKernels() (kernels []*Kernel) {
	for _, f := range u.Module.Kernels() {
		if u.compiles(f) {
			u.at = f.Pos
			k := &Kernel{Func: f, pos: f.Pos}
			k.takeRegisters(u.Target, u.Metadata().RegistersAskedFor(f, u.Target, u.Settings()))
			k.mayDouble = !f.IsShader() && u.Metadata().MayDoubleRegisters(f, u.Target, u.Settings())
			kernels = append(kernels, k)
		}
	}
	// With the constant, the linker can see that the lean compiler never generates code from a text.
	if lean.Build || !u.isVISA {
		return kernels
	}
	for _, text := range u.Text.Kernels {
		if u.Kernel == "" || u.Kernel == text.Name {
			asked := text.RegistersAskedFor(u.Target)
			if u.Settings().LargeGRF {
				asked = target.LargeGRFCount
			}
			k := &Kernel{pos: text.Pos}
			k.takeRegisters(u.Target, asked)
			k.Source = textSource{text, k.target}
			kernels = append(kernels, k)
		}
	}
	return kernels
}

// simtSource runs a work-item in each channel. Its methods on widths are in widths.go.
type simtSource struct {
	*simt.Shader
	target *target.Target
	// forced says that psInfo or csInfo left a graphics shader no choice of width.
	forced bool
}

func prepareSIMT(w *Work) {
	k := w.kernel
	shader := simt.Prepare(k.Func, k.target, w.Settings().FloatMode())
	shader.GroupSize = w.Metadata().Entry(k.Func).GroupSize
	shader.Placed = w.Placed
	shader.Link(w.functionsOf(k.Func))
	if s := w.stages[k.Func]; s != nil {
		shader.Stage = &s.State
	}
	k.Source = &simtSource{Shader: shader, target: k.target}
}

func (s *simtSource) Parts() (parts []Divergence) {
	for _, part := range s.WithFunctions() {
		parts = append(parts, part)
	}
	return parts
}

func (s *simtSource) IDs() IDUse { return idsIn(s.Reach) }

func (s *simtSource) countAccesses(f *Figures, _ *target.Target, _ []gen.Inst) { f.countInIR(s.Reach) }

// explicitSource is one thread, and so has no width to choose.
type explicitSource struct{ *vector.Kernel }

func prepareExplicit(w *Work) {
	k := w.kernel
	w.baled = vector.Prepare(k.Func, k.target, k.Func.FloatMode)
	w.baled.Link(w.functionsOf(k.Func))
	k.Source = explicitSource{w.baled}
}

func (s explicitSource) Generate(int) (*visa.Kernel, *program.Kernel) { return s.Kernel.Generate() }

func (s explicitSource) Parts() (parts []Divergence) {
	for _, f := range s.Funcs() {
		parts = append(parts, oneThread{f})
	}
	return parts
}

func (s explicitSource) IDs() IDUse                 { return idsIn(s.Reach) }
func (explicitSource) widths(*Unit) ([]int, string) { return []int{1}, "explicit SIMD" }
func (explicitSource) allows(*Unit, int) bool       { return false }
func (explicitSource) whyNot(*Unit, int, int) string {
	return "not possible: explicit SIMD is one thread"
}

func (s explicitSource) countAccesses(f *Figures, _ *target.Target, _ []gen.Inst) {
	f.countInIR(s.Reach)
}

// oneThread is a function in explicit SIMD, whose channels never part.
type oneThread struct{ f *ir.Func }

func (t oneThread) Func() *ir.Func                     { return t.f }
func (oneThread) Uniform(*ir.Value) bool               { return true }
func (oneThread) HasDivergentExit(*analysis.Loop) bool { return false }

// textSource is written in vISA, which states its own width.
type textSource struct {
	text   *visaasm.Kernel
	target *target.Target
}

func (s textSource) Generate(int) (*visa.Kernel, *program.Kernel) { return s.text.Generate(s.target) }
func (textSource) Reach(func(*ir.Value) bool)                     {}
func (textSource) Parts() []Divergence                            { return nil }
func (textSource) widths(*Unit) ([]int, string)                   { return []int{0}, "the vISA is written for it" }
func (textSource) allows(*Unit, int) bool                         { return false }
func (textSource) whyNot(*Unit, int, int) string {
	return "not possible: vISA is written for one width"
}

func (s textSource) IDs() (use IDUse) {
	for dimension := range 3 {
		if s.text.ReadsGroupID(dimension) {
			use = IDUse{Dimensions: dimension + 1, Group: true}
		}
	}
	return use
}

func (textSource) countAccesses(f *Figures, t *target.Target, insts []gen.Inst) {
	f.countMessages(t, insts)
}

func idsIn(instructions iter.Seq[*ir.Value]) (use IDUse) {
	for v := range instructions {
		if v.Op != ir.OpIntrinsic {
			continue
		}
		id := v.Intrinsic()
		var dimension int
		switch {
		case id == ir.LocalID || id == ir.FirstLocalID || id == ir.GroupID:
			dimension = min(int(v.Args[0].Imm), 2)
		case ir.GroupIDX <= id && id <= ir.GroupIDZ:
			dimension = int(id - ir.GroupIDX)
		default:
			continue
		}
		use.Dimensions = max(use.Dimensions, dimension+1)
		use.Group = use.Group || id != ir.LocalID && id != ir.FirstLocalID
	}
	return use
}
