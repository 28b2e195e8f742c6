package pipeline

import (
	"cmp"
	"time"

	"github.com/genplay-dev/genplay/core/internal/finalize"
	"github.com/genplay-dev/genplay/core/internal/lean"
	"github.com/genplay-dev/genplay/core/internal/vector"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// Stage is a row of the Table that has just ended.
type Stage struct {
	Name, Doc string
	// Kernel is set for the rows of the back end, which takes one kernel at one SIMD width at a time.
	Kernel string
	SIMD   int
	// Changed is false if the code is as the stage before left it. Only the metadata may then differ.
	Changed bool
	// GaveUp says that the attempt ends here, and that another starts from the IR.
	GaveUp bool
	// Text prints the code as it stands. It must be called before the observer returns.
	Text func() string
	// Unit is what is being compiled, and Code the kernel while it is vISA. Later stages change both.
	Unit *Unit
	Code *visa.Kernel
	// Allocation says where the variables of Code lie, once that is known.
	Allocation *finalize.Allocation
	// Baled is set for the stage that groups an explicit-SIMD kernel into bales.
	Baled *vector.Kernel
	// Elapsed leaves out the observer's own time.
	Elapsed time.Duration
}

// stage describes the work in the latest form that it has reached.
func (w *Work) stage(row *Pass, changed bool) Stage {
	s := Stage{
		Name: row.Name, Doc: cmp.Or(w.gaveUp, row.Doc), Changed: changed, Unit: w.Unit, Elapsed: clock() - w.resumed,
		GaveUp: w.gaveUp != "",
	}
	switch {
	case w.machine != nil:
		s.Kernel, s.SIMD = w.info.Name, w.info.SIMD
		s.Text = func() string { return w.kernel.Assembly().Text }
	case w.code != nil:
		s.Kernel, s.SIMD, s.Code = w.info.Name, w.info.SIMD, w.code
		s.Allocation = w.allocation
		s.Text = func() string { return visa.Print(w.code) }
	case !lean.Build && w.baled != nil:
		s.Kernel, s.SIMD, s.Baled = w.kernel.Func.Name, 1, w.baled
		s.Text = func() string {
			text, _ := w.baled.Bales()
			return text
		}
	default:
		s.Text = w.PrintIR
	}
	return s
}

var started = time.Now()

// clock is the time since the program started. A time.Time in the Unit would have the linker keep all its methods,
// which add 40 KB to a first visit to the page.
func clock() time.Duration { return time.Since(started) }
