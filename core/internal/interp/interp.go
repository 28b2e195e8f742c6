// Package interp runs a kernel's IR, before or after any pass, on the launches that the simulator
// takes. Comparing its results from pass to pass traces a miscompile to one of them.
//
// A value is a run of 64-bit words: one for a scalar, several for a wide integer, and those of its
// members one after another for a vector or an aggregate. What LLVM leaves undefined is zero.
//
// Each work-item has its own call stack, and runs alone until it must wait for others (item.go). It waits at a
// barrier for its work-group (runToBarrier), and at a shuffle or a reduction for its sub-group (wave.go).
//
// A checked run also looks for bugs in the kernel: see check.go.
//
// The arithmetic here is written apart from the simulator's and the constant folder's on purpose. If they shared
// code, a mistake in it would be the same in all three, and no comparison would show it.
package interp

import (
	"cmp"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/check"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/metadata"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// Options adjusts a run. The zero value is the usual one.
type Options struct {
	// SIMD is the size of a sub-group, or 0 for 16.
	SIMD int
	// RegisterBytes is the size of a row in inline assembly, or 0 for 32.
	RegisterBytes int
	// GroupSteps bounds the instructions of one work-group. Zero means DefaultGroupSteps.
	GroupSteps int64
	// RequiredGroupSize is what the kernel's metadata demands, if anything.
	RequiredGroupSize [3]int
	// FunctionName, if set, spells the name of a function that is called and has no body.
	FunctionName func(*ir.Func) string
	// Computed, if set, is told the results of a work-item's instructions, some more than once. It is for tests.
	Computed func(globalID [3]int, v *ir.Value, words []uint64)
}

// DefaultGroupSteps stops an endless loop within seconds.
const DefaultGroupSteps = 200_000_000

// groupsAtLimit is how many work-groups' worth of steps a whole run may take.
const groupsAtLimit = 25

// Run executes a launch. A fault in the code is a *diag.Error at the instruction; any other error
// is in the launch. InstructionsExecuted counts IR instructions, over all work-items.
func Run(m *ir.Module, l *launch.Launch, options Options) (*launch.Result, error) {
	d := newDispatch(m, l, options)
	bound, err := d.bind(options)
	if err != nil {
		return nil, err
	}
	fault := d.catch(d.run)
	if message, _ := d.memory.FailedAssertion(); message != "" {
		return nil, diag.Errorf(d.assertedAt, "%s", message)
	}
	if fault != nil {
		return nil, fault
	}
	return d.result(bound), nil
}

// bind chooses the kernel, and gives it the launch's arguments.
func (d *dispatch) bind(options Options) (*launch.Bound, error) {
	m, l := d.module, d.launch
	kernels := m.Kernels()
	names := make([]string, len(kernels))
	for i, f := range kernels {
		names[i] = f.Name
	}
	chosen, err := l.Choose(names)
	if err != nil {
		return nil, err
	}
	kernel := kernels[chosen]
	d.kernel, d.floatMode = kernel, kernel.FloatMode
	signature := &program.Kernel{
		Name: kernel.Name, Params: describeHandles(kernel, params(kernel), l.Args), RequiredGroupSize: options.RequiredGroupSize,
	}
	d.Range, err = l.Check(signature)
	if err != nil {
		return nil, err
	}
	bound := d.memory.Bind(l, signature)
	d.launch, d.buffers = &launch.Launch{Args: bound.Args}, bound.Blocks
	return bound, nil
}

func (d *dispatch) result(bound *launch.Bound) *launch.Result {
	result := bound.Result()
	result.InstructionsExecuted, result.Stdout = d.steps, d.memory.Printed()
	return result
}

func params(kernel *ir.Func) []program.Param {
	list := make([]program.Param, len(kernel.Params))
	for i, param := range kernel.Params {
		list[i] = program.Param{Name: param.Name, TypeName: param.Type.String()}
		switch byVal := param.ParamAttrs().ByVal; {
		case byVal != nil || !param.Type.IsPointer():
			list[i].Size = cmp.Or(byVal, param.Type).Size()
			list[i].Members = metadata.Members(param)
		case param.Type.Space == ir.LocalSpace:
			list[i].Space = program.LocalSpace
		case param.Type.Space == ir.ConstantSpace:
			list[i].Space = program.ConstantSpace
		default:
			list[i].Space = program.GlobalSpace
		}
	}
	return list
}

// dispatch is one launch in progress.
type dispatch struct {
	launch.Range
	module              *ir.Module
	kernel              *ir.Func
	launch              *launch.Launch
	simd, registerBytes int
	// lockstep says that a sub-group must go round loops together.
	lockstep bool
	// floatMode is the kernel's, and holds in all that it calls.
	floatMode    ir.FloatMode
	functionName func(*ir.Func) string
	computed     func(globalID [3]int, v *ir.Value, words []uint64)

	memory  launch.Memory
	buffers []*launch.Block
	// addresses has those of variables, functions and local parameters, and bases those of the
	// constant and the global buffer.
	addresses map[*ir.Value]uint64
	bases     [2]uint64
	functions map[*ir.Func]*function
	// shortNames and assemblies keep what has been read of intrinsics' names, and of inline assembly.
	shortNames map[*ir.Func]string
	assemblies map[*ir.Value][]visa.Statement
	// registerVariables are those of which each thread has a copy.
	registerVariables []*ir.Global

	group         [3]int
	items         []*item
	namedBarriers [ir.MaxNamedBarriers]namedBarrier
	local         []byte
	// held counts the bytes that maxHeldBytes bounds.
	held int
	// latest is the item that ran last.
	latest *item
	// assertedAt is the first trap in a built-in, which is that of a failed assert.
	assertedAt diag.Pos
	// assertedBy is who reached that, in a checked run.
	assertedBy check.Who
	// checker is nil unless the run looks for bugs.
	checker *checker

	steps, groupSteps, stepLimit int64
}

func newDispatch(m *ir.Module, l *launch.Launch, options Options) *dispatch {
	return &dispatch{
		module:        m,
		launch:        l,
		simd:          cmp.Or(options.SIMD, 16),
		registerBytes: cmp.Or(options.RegisterBytes, 32),
		groupSteps:    cmp.Or(options.GroupSteps, DefaultGroupSteps),
		lockstep:      usesWaves(m),
		functionName:  options.FunctionName,
		computed:      options.Computed,
		addresses:     map[*ir.Value]uint64{},
		functions:     map[*ir.Func]*function{},
		shortNames:    map[*ir.Func]string{},
		assemblies:    map[*ir.Value][]visa.Statement{},
	}
}

// catch returns the fault that work raises, and finds a place for one that has none.
func (d *dispatch) catch(work func()) *diag.Error {
	fault := diag.Catch(work)
	if fault != nil && !fault.Pos.Known() && d.latest != nil {
		fault.Pos = d.latest.position()
	}
	return fault
}

func (d *dispatch) run() {
	d.placeVariables()
	if d.checker != nil {
		d.declareShared()
	}
	items := make([]*item, d.GroupSize())
	for i := range items {
		items[i] = &item{dispatch: d, id: d.LocalID(i), lane: i % d.simd}
	}
	for d.group = range d.EachGroup {
		d.runGroup(items)
	}
}

func (d *dispatch) runGroup(items []*item) {
	if d.steps > groupsAtLimit*d.groupSteps {
		diag.Errorf(d.kernel.Pos, "the launch is still running after %d instructions", groupsAtLimit*d.groupSteps).
			WithNote("try a smaller one").Raise()
	}
	d.stepLimit = d.steps + d.groupSteps
	clear(d.local)
	clear(d.namedBarriers[:])
	for _, it := range items {
		it.start()
	}
	if d.checker != nil {
		d.startCheckedGroup(items)
	}
	for atBarrier := true; atBarrier; {
		atBarrier = d.runToBarrier(items)
	}
}

// runToBarrier runs a work-group until all of it has ended or waits at a barrier, and reports which.
func (d *dispatch) runToBarrier(items []*item) bool {
	d.items = items
	for subGroup := range slices.Chunk(items, d.simd) {
		runSubGroup(subGroup)
	}
	if released := d.release(); released {
		return true
	}
	if d.checker != nil {
		return d.openCheckedBarrier()
	}
	waiting := slices.IndexFunc(items, func(it *item) bool { return it.state == atBarrier })
	if waiting < 0 {
		return false
	}
	for _, it := range items {
		if it.state == ended {
			diag.Fail(items[waiting].position(), "work-item %v of group %v ends without reaching this barrier", it.id, d.group)
		}
		if it.state != trapped {
			it.resume()
		}
	}
	return true
}
