package pipeline

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// Compile takes a text of LLVM IR or vISA all the way to machine code. With an error, the unit holds what was
// made before it.
func Compile(source string, options Options) (*Unit, *diag.Error) {
	u := &Unit{Options: options, isVISA: visa.IsAssembly(source)}
	return u, u.protect(func() {
		u.read(source)
		u.checkKernelName()
		if !u.isVISA {
			u.transform(Table().IR)
		}
		u.generate()
	})
}

// Optimize runs only the given rows of Table.IR.
func Optimize(source string, rows []*Pass, options Options) (*Unit, *diag.Error) {
	u := &Unit{Options: options}
	if visa.IsAssembly(source) {
		return u, NoIR("IR to run passes on")
	}
	return u, u.protect(func() {
		u.read(source)
		u.transform(rows)
	})
}

// Run applies a row of Table.IR to a unit that has its module. A fault in the input is raised with diag.Fail.
func (p *Pass) Run(u *Unit) { u.transform([]*Pass{p}) }

func (u *Unit) read(source string) {
	u.resumed = clock()
	w := &Work{Unit: u, text: source}
	w.walk(Table().Read)
}

func (u *Unit) transform(rows []*Pass) {
	w := &Work{Unit: u, verifies: u.Check}
	for _, row := range rows {
		if w.takes(row.Path) {
			w.funcs = u.functionsOn(row.Path)
			w.run(row)
		}
	}
}

// generate makes the code of the kernels that are wanted. Only the search for a width runs on several cores. It
// writes nothing that kernels share, so the output and the first error are what they would be in order.
func (u *Unit) generate() {
	kernels := u.wantedKernels()
	for _, k := range kernels {
		u.at = k.pos
		w := &Work{Unit: u, kernel: k}
		w.walk(Table().EachKernel)
	}

	faults := make([]*diag.Error, len(kernels))
	var taken atomic.Int32
	work := func(own *Unit) {
		for {
			i := int(taken.Add(1)) - 1
			if i >= len(kernels) {
				return
			}
			faults[i] = own.protect(func() { own.searchWidths(kernels[i]) })
		}
	}
	workers := min(runtime.GOMAXPROCS(0), len(kernels))
	if u.Observe != nil {
		workers = 1 // so that stages come in order
	}
	var others sync.WaitGroup
	for range workers - 1 {
		own := *u // each keeps its own note of where it is
		others.Go(func() { work(&own) })
	}
	work(u)
	others.Wait()

	for i, k := range kernels {
		if faults[i] != nil {
			faults[i].Raise()
		}
		if !u.isVISA {
			u.Metadata().RecordKernel(k.Func, k.Reach, k.Kernel, k.target)
		}
		u.Kernels = append(u.Kernels, k)
	}
}

// attempt compiles a kernel by a plan, unless that does not fit or its rival, which may be nil, is faster.
func (u *Unit) attempt(k *Kernel, p plan, rival *plan) *Work {
	u.at = k.pos
	w := &Work{Unit: u, kernel: k, plan: p}
	if rival != nil {
		w.rivalTime = func() float64 { return u.timeOf(k, *rival) }
	}
	w.walk(Table().EachWidth)
	return w
}

// walk runs the rows that are on the work's path, until one gives up.
func (w *Work) walk(rows []*Pass) {
	for _, row := range rows {
		if w.gaveUp == "" && w.takes(row.Path) {
			w.run(row)
		}
	}
}

// run applies the passes of one row, and shows the result to the observer.
func (w *Work) run(row *Pass) {
	rowChanged := false
	for _, p := range row.Passes() {
		if p.Optional && w.Settings().OptDisable {
			continue
		}
		w.step = p.Name
		if w.BeforePass != nil {
			w.BeforePass(p.Name, w.stage(p, false))
		}
		changed := p.Do(w)
		if changed && w.verifies {
			w.verify()
		}
		rowChanged = rowChanged || changed
	}
	if w.Observe != nil && !row.Unlisted {
		w.Observe(w.stage(row, rowChanged))
		w.resumed = clock()
	}
}

// verify blames the last pass for IR that is not valid, unless it only brought out a fault of the source.
func (u *Unit) verify() {
	err := ir.Verify(u.Module)
	if err == nil {
		return
	}
	for _, f := range u.Module.Funcs {
		for v := range f.Instructions {
			v.CheckFolded()
		}
	}
	panic(fmt.Sprintf("the IR no longer verifies: %v", err))
}

// InternalError starts the message of a fault that is the compiler's own.
const InternalError = "internal compiler error"

// protect runs f, and turns whatever goes wrong into a diagnostic.
func (u *Unit) protect(f func()) (err *diag.Error) {
	defer func() {
		if r := recover(); r != nil {
			err = diag.Errorf(u.at, "%s in %s: %v", InternalError, u.step, r).
				WithNote("this is a fault in genplay, not in the input")
		}
	}()
	return diag.Catch(f)
}
