package pipeline

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/finalize"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/vector"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// Pass is one step of the compiler, and a row of the Table.
type Pass struct {
	Name string
	// Doc is one sentence on what the pass does. The Pipeline panel shows that of each row.
	Doc string
	// Optional marks a pass that only makes the code better. Turning optimization off skips it.
	Optional bool
	// Unlisted marks a row that makes no code to look at, and so is no Stage.
	Unlisted bool
	Path     Path
	// Do raises a fault in the input with diag.Fail. It may claim a change that the printed code does not show,
	// but never denies one. What it records in the metadata does not count.
	Do func(w *Work) (changed bool)

	// sequence is nil unless other passes run with this one. It then has them all, in order.
	sequence []*Pass
}

// Work is what a row is applied to. Each section of the Table adds to what the one before it has.
type Work struct {
	*Unit
	// text is the source, in Table.Read.
	text string
	// funcs has the functions on the row's path, in Table.IR.
	funcs []*ir.Func
	// verifies asks for the IR to be verified whenever it has changed.
	verifies bool

	// kernel is set from Table.EachKernel on, and baled for one in explicit SIMD.
	kernel *Kernel
	baled  *vector.Kernel

	// The rest is one attempt at a width, in Table.EachWidth.
	plan
	// rivalTime is nil if the attempt has no rival, and slowdown is its own time over that once it is known. A trial ends
	// once its registers are allocated. See rivals.go.
	rivalTime  func() float64
	slowdown   float64
	isTrial    bool
	code       *visa.Kernel
	info       *program.Kernel
	allocation *finalize.Allocation
	machine    *finalize.Code
	// gaveUp is set by the row that ends the attempt, and takes the place of its Doc.
	gaveUp string
	// settled has a function's count of edits when a clean-up last found nothing to do in it.
	settled map[cleanUpOf]int
}

// Passes lists what the row p runs, itself included.
func (p *Pass) Passes() []*Pass {
	if p.sequence == nil {
		return []*Pass{p}
	}
	return p.sequence
}

// after is a row that runs some passes first, and then p.
func (p *Pass) after(first ...*Pass) *Pass {
	row := *p
	row.sequence = slices.Concat(first, p.Passes())
	return &row
}

// then is a row that runs p, and then some more passes.
func (p *Pass) then(next ...*Pass) *Pass {
	row := *p
	row.sequence = slices.Concat(p.Passes(), next)
	return &row
}

// optional is p where it only makes the code better, though elsewhere it is needed.
func optional(p *Pass) *Pass {
	variant := *p
	variant.Optional = true
	return &variant
}

// always is an optional pass where it is needed.
func always(p *Pass) *Pass {
	variant := *p
	variant.Optional = false
	return &variant
}

// EachFunc makes the Do of a pass that takes one function of IR at a time.
func EachFunc(do func(f *ir.Func) (changed bool)) func(*Work) bool {
	return eachFuncOf(func(_ *Unit, f *ir.Func) bool { return do(f) })
}

// eachFuncFor is EachFunc for a pass that depends on the target.
func eachFuncFor(do func(f *ir.Func, t *target.Target) (changed bool)) func(*Work) bool {
	return eachFuncOf(func(u *Unit, f *ir.Func) bool { return do(f, u.Target) })
}

// eachFuncOf is EachFunc for a pass that needs more of the unit.
func eachFuncOf(do func(u *Unit, f *ir.Func) (changed bool)) func(*Work) bool {
	return func(w *Work) (changed bool) {
		for _, f := range w.funcs {
			w.at = f.Pos
			if do(w.Unit, f) {
				changed = true
			}
		}
		return changed
	}
}

// cleanUpOf names a clean-up pass and a function.
type cleanUpOf struct {
	pass string
	f    *ir.Func
}

// cleanEachFunc is EachFunc for a pass that the table has many times. It skips a function that has not changed
// since the pass last found nothing to do there.
func cleanEachFunc(do func(f *ir.Func) (changed bool)) func(*Work) bool {
	return func(w *Work) bool {
		if w.settled == nil {
			w.settled = map[cleanUpOf]int{}
		}
		return EachFunc(func(f *ir.Func) bool {
			key := cleanUpOf{w.step, f}
			if edits, isKnown := w.settled[key]; isKnown && edits == f.Edits() {
				return false
			}
			changed := do(f)
			if !changed {
				w.settled[key] = f.Edits()
			}
			return changed
		})(w)
	}
}

// checkEachFunc makes the Do of a pass that only looks at functions.
func checkEachFunc(check func(u *Unit, f *ir.Func)) func(*Work) bool {
	return eachFuncOf(func(u *Unit, f *ir.Func) bool {
		check(u, f)
		return false
	})
}

// wholeModule makes the Do of a pass that takes all the IR at once.
func wholeModule(do func(m *ir.Module) (changed bool)) func(*Work) bool {
	return func(w *Work) bool { return do(w.Module) }
}

// eachPart makes the Do of a pass that takes the vISA of a kernel, and then that of each of its functions.
func eachPart(do func(part *visa.Kernel) (changed bool)) func(*Work) bool {
	return func(w *Work) (changed bool) {
		for _, part := range w.code.WithFunctions() {
			if do(part) {
				changed = true
			}
		}
		return changed
	}
}

// keepsCode makes the Do of a pass that only checks or describes the code.
func keepsCode(do func(w *Work)) func(*Work) bool {
	return func(w *Work) bool {
		do(w)
		return false
	}
}

// rewritesCode makes the Do of a pass that writes the code anew, or changes nearly any that it is given.
func rewritesCode(do func(w *Work)) func(*Work) bool {
	return func(w *Work) bool {
		do(w)
		return true
	}
}
