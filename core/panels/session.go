package panels

import (
	"cmp"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
)

// Session answers the requests of one page, and keeps what it compiled for the last text. Panels are queries on
// that, so opening one or picking a stage does not compile the text again.
//
// A key press must be quick, so a compilation notes only what the open panels need (see detail). A panel that needs
// more has the text compiled once more, and never again until the text or an option changes.
//
// The zero value is ready for use, by one goroutine at a time.
type Session struct {
	// inView is the kernel that the panels show.
	inView *kernelResults
	// module has all the kernels of the same text, for a check, a download or a draw.
	module *compilation
	// baseline has the other side of the Compare panel. It outlives edits, since a pinned text does not follow them.
	baseline *Session
	// compilations counts the runs of the compiler.
	compilations int
}

// version is a text, and how to compile it.
type version struct {
	source  string
	options core.Options
}

// text is what the user wrote.
func (v version) text() string { return cmp.Or(v.options.Original, v.source) }

func (v version) withAllKernels() version {
	v.options.Kernel = ""
	return v
}

// detail is how much a compilation notes on its way. Each level includes those before it.
type detail uint8

const (
	// finished notes nothing, and has only the result.
	finished detail = iota
	// surveyed has what the Run and Control flow panels need of the IR before it is lowered.
	surveyed
	// recorded has the code after every stage.
	recorded
)

// compilation is one run of the compiler.
type compilation struct {
	version
	// fault is the error, if there was one. Otherwise there is a unit, and kernel is its first if it has any.
	fault  *diag.Error
	unit   *pipeline.Unit
	kernel *pipeline.Kernel

	// These are filled in as the detail asks.
	written   []writtenFunc
	survey    runSurvey
	recording recording
}

// kernelResults is all that has been made of one kernel of a version.
type kernelResults struct {
	version
	byDetail [recorded + 1]*compilation
	// panels has the latest data of each that has been open.
	panels map[string]any
}

// compile runs the compiler, with options that adjust may change.
func (s *Session) compile(v version, adjust func(*compilation, *pipeline.Options)) *compilation {
	c := &compilation{version: v}
	options, err := pipeline.Request(v.options).Options()
	if err != nil {
		c.fault = &diag.Error{Message: err.Error()}
		return c
	}
	adjust(c, &options)
	s.compilations++
	unit, fault := pipeline.Compile(v.source, options)
	if fault != nil {
		return &compilation{version: v, fault: fault}
	}
	c.unit = unit
	if len(unit.Kernels) > 0 {
		c.kernel = unit.Kernels[0]
	}
	return c
}

// compileKernel compiles the kernel that v names, or else the first.
func (s *Session) compileKernel(v version, wanted detail) *compilation {
	return s.compile(v, func(c *compilation, options *pipeline.Options) {
		options.OneKernel = true
		// The Pipeline panel shows what each pass does to the whole module.
		options.DropOthers = wanted != recorded
		if wanted != finished {
			options.Observe = func(stage pipeline.Stage) { c.observe(stage, wanted) }
		}
	})
}

func (c *compilation) observe(stage pipeline.Stage, wanted detail) {
	if c.written == nil {
		c.written = writtenFuncs(stage.Unit.Module)
	}
	c.survey.observe(stage)
	if wanted == recorded {
		c.recording.observe(stage)
	}
}

// forgetAllBut lets go of other texts and options before v is compiled, so that their memory can serve it.
func (s *Session) forgetAllBut(v version) {
	if s.inView != nil && s.inView.withAllKernels() != v.withAllKernels() {
		s.inView = nil
	}
	if s.module != nil && s.module.version != v.withAllKernels() {
		s.module = nil
	}
}

// kernelInView gives a compilation of the kernel that v names, with at least some detail.
func (s *Session) kernelInView(v version, wanted detail) *compilation {
	s.forgetAllBut(v)
	if s.inView == nil || !s.inView.isPickedBy(v.options.Kernel) {
		s.inView = &kernelResults{version: v, panels: map[string]any{}}
	}
	kept := &s.inView.byDetail
	for level := wanted; level <= recorded; level++ {
		if c := kept[level]; c != nil && (level == wanted || c.servesLessDetail()) {
			return c
		}
	}
	kept[wanted] = s.compileKernel(s.inView.version, wanted)
	return kept[wanted]
}

// isPickedBy reports whether a request for a kernel of this name gets the one that r is about.
func (r *kernelResults) isPickedBy(name string) bool {
	for _, c := range r.byDetail {
		if c != nil && c.fault == nil {
			return c.unit.Pick(name) == c.unit.Kernel
		}
	}
	return name == r.options.Kernel
}

// servesLessDetail reports whether c has the diagnostics that a compilation with less detail would have. A recorded
// one takes the other kernels through all the IR passes too, and so may find an error or a warning in those.
func (c *compilation) servesLessDetail() bool {
	return c.fault == nil && (len(c.unit.KernelNames) < 2 || len(c.unit.Warnings()) == 0)
}

// wholeModule gives a compilation of every kernel, whichever one v names.
func (s *Session) wholeModule(v version) *compilation {
	s.forgetAllBut(v)
	if s.module == nil {
		s.module = s.compile(v.withAllKernels(), func(*compilation, *pipeline.Options) {})
	}
	return s.module
}

// compareWith gives a query on the Compare panel's baseline.
func (s *Session) compareWith(v version, r request) query {
	if s.baseline == nil {
		s.baseline = &Session{}
	}
	wanted := finished
	if r.Compare.Profile {
		wanted = surveyed
	}
	return query{s.baseline.kernelInView(v, wanted), r, s.baseline}
}

// diagnostics has the error, or else any warnings.
func (c *compilation) diagnostics() []core.Diagnostic {
	if c.fault != nil {
		return []core.Diagnostic{diagnostic(core.Error, c.fault)}
	}
	list := []core.Diagnostic{}
	for _, warning := range c.unit.Warnings() {
		list = append(list, diagnostic(core.Warning, warning))
	}
	return list
}
