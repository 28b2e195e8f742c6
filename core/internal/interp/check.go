package interp

// A checked run looks for bugs in the kernel as it goes. Each file has one part of that:
//
//   - check_objects.go gives each variable and buffer addresses of its own, and keeps accesses inside them;
//   - check_undefined.go shadows each value with the bits that were never given one;
//   - check_order.go tells the race detector of accesses, fences and barriers;
//   - check_draw.go and check_bindings.go add what is particular to shaders;
//   - check_plan.go decodes the commonest instructions ahead, and check_quick.go runs them while nothing is amiss.
//
// The run goes on after a finding, so that one run shows them all. Each is reported once for its lines.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/check"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/launch"
)

// CheckOptions adjusts a checked run.
type CheckOptions struct {
	Options
	// AsWritten says that no optimizer has touched the IR. One may index past a row of an array, or copy padding
	// along with its neighbours, so only then are those taken for bugs.
	AsWritten bool
	// MaxHistoryBytes bounds what the race detector remembers.
	MaxHistoryBytes int
	// PictureSteps, unless it is 0, is about how many instructions the pixels of a picture may take. Some are skipped for it.
	PictureSteps int64
}

// Checked is what a checked run leaves.
type Checked struct {
	*launch.Result
	Findings []check.Finding
	// Stopped, if not nil, says why the run did not reach its end. AtLimit says that it was too large.
	Stopped *diag.Error
	AtLimit bool
	// Pixels counts those that a draw's triangles cover, and SkippedPixels those of them that were not checked.
	Pixels, SkippedPixels int
	// Drawing is nil unless all of a draw has run.
	Drawing *Drawing
}

// Check is like Run, and looks for bugs. The error is in the launch, or says that the kernel is explicit SIMD.
func Check(m *ir.Module, l *launch.Launch, options CheckOptions) (*Checked, error) {
	d := newDispatch(m, l, options.Options)
	d.memory.Spread = objectShift - launch.SlotBits
	bound, err := d.bind(options.Options)
	if err != nil {
		return nil, err
	}
	if d.kernel.ExplicitSIMD() {
		return nil, errors.New("only the simulator checks explicit SIMD")
	}
	c := newChecker(options, d.GroupSize())
	c.bound, d.checker = bound, c
	stopped := d.catch(d.run)
	if stopped == errEnough {
		stopped = nil
	}
	if message, _ := d.memory.FailedAssertion(); message != "" {
		c.add(check.Trap, d.assertedBy, d.assertedAt, diag.Pos{}, message, "")
	}
	return &Checked{Result: d.result(bound), Findings: c.list(), Stopped: stopped, AtLimit: c.atLimit}, nil
}

func newChecker(options CheckOptions, groupSize int) *checker {
	return &checker{
		CheckOptions: options,
		ordering:     ordering{races: check.NewDetector(groupSize + 1), copier: groupSize, gatherings: map[int]gathering{}},
		sites:        []diag.Pos{{}}, siteOf: map[diag.Pos]uint32{}, reported: map[findingKey]bool{}, racing: map[uint32]bool{},
	}
}

// checker is the state of a checked run.
type checker struct {
	CheckOptions
	// A kernel has bound, and shaders have drawing.
	bound   *launch.Bound
	drawing *pipeline
	objects
	ordering

	// sites numbers the places in the source, from 1.
	sites  []diag.Pos
	siteOf map[diag.Pos]uint32

	findings []finding
	reported map[findingKey]bool
	// racing has the sites that take part in a race.
	racing  map[uint32]bool
	atLimit bool

	pixels, skippedPixels int
	stepsBeforePixels     int64
}

// checkState is what a checked run keeps for an item.
type checkState struct {
	// number is its place in the work-group.
	number int
	// shadows has one for each of its words, and privateShadow is its stack's.
	shadows       []shadow
	privateShadow check.Shadow
	privates      []object
	// arrivedAt has the split and named barriers that it has signalled.
	arrivedAt map[int]*check.Gathering
	// idlePolls counts the atomic or volatile accesses in a row that have changed nothing.
	idlePolls int
}

type finding struct {
	check.Finding
	// read is the site at which an undefined value began.
	read uint32
	// subject is the variable of such a value, or of a stray index.
	subject *declaration
}

type findingKey struct {
	kind            check.Kind
	line, otherLine int32
	subject         *declaration
}

// errEnough ends a run that has nothing more to show.
var errEnough = &diag.Error{Pos: diag.Pos{Line: 1}}

// isNew reports whether a finding has yet to be made, and takes it as made.
func (c *checker) isNew(kind check.Kind, pos, other diag.Pos, subject *declaration) bool {
	key := findingKey{kind, pos.Line, other.Line, subject}
	if c.reported[key] {
		return false
	}
	if len(c.findings) >= check.MaxFindings {
		errEnough.Raise()
	}
	c.reported[key] = true
	return true
}

// who is for the debugger.
func (it *item) who() check.Who {
	if it.isDrawing() {
		return it.whoDraws()
	}
	return check.Who{Group: it.checker.groupsStarted - 1, Item: it.number, Barriers: it.checker.barriersOpened}
}

// whoAt is who, with the byte at an offset of the memory that p is in.
func (it *item) whoAt(p *place, offset int, writes bool) check.Who {
	who := it.who()
	switch {
	case p.object == nil:
	case p.block != nil:
		who.Element = check.Element{Memory: p.block.Name, Offset: offset, Writes: writes}
	case p.local != nil && p.local.Op == ir.OpGlobal:
		who.Element = check.Element{LocalVariable: p.local.Global().Name, Offset: offset - p.start, Writes: writes}
	case p.local != nil:
		who.Element = check.Element{
			Memory: check.LocalMemory, LocalArgument: 1 + slices.Index(it.kernel.Params, p.local),
			Offset: offset - p.start, Writes: writes,
		}
	}
	return who
}

func (c *checker) add(kind check.Kind, who check.Who, pos, other diag.Pos, message, note string) *finding {
	c.findings = append(c.findings, finding{Finding: check.Finding{
		Kind: kind, Line: int(pos.Line), Column: int(pos.Column), OtherLine: int(other.Line), Message: message, Note: note,
		Who: who, OtherWho: who,
	}})
	return &c.findings[len(c.findings)-1]
}

// list leaves out an undefined value that was read in a race, since it was only read too soon, or by a stray index.
func (c *checker) list() []check.Finding {
	var list []check.Finding
	for _, f := range c.findings {
		isStray := slices.ContainsFunc(c.findings, func(other finding) bool {
			return other.Kind == check.OutOfBounds && other.Line == f.OtherLine && other.subject == f.subject
		})
		if f.Kind != check.Uninitialized || !c.racing[f.read] && !isStray {
			list = append(list, f.Finding)
		}
	}
	check.Sort(list)
	return list
}

func (c *checker) siteAt(pos diag.Pos) uint32 {
	site, known := c.siteOf[pos]
	if !known {
		site = uint32(len(c.sites))
		c.sites, c.siteOf[pos] = append(c.sites, pos), site
	}
	return site
}

// site is where in the source an item is.
func (it *item) site() uint32 { return it.checker.siteAt(it.position()) }

// spellItem names a work-item by its global ID.
func (d *dispatch) spellItem(group, local [3]int) string {
	dimensions := d.Dimensions
	// A compute shader always has three.
	for d.checker.drawing != nil && dimensions > 1 && d.Global[dimensions-1] == 1 {
		dimensions--
	}
	ids := make([]string, dimensions)
	for i := range ids {
		ids[i] = fmt.Sprint(d.Offset[i] + group[i]*d.Local[i] + local[i])
	}
	if len(ids) == 1 {
		return d.checker.itemWord() + " " + ids[0]
	}
	return d.checker.itemWord() + " (" + strings.Join(ids, ", ") + ")"
}

// itemWord is the language's for a work-item.
func (c *checker) itemWord() string {
	if c.drawing != nil {
		return "invocation"
	}
	return "work-item"
}

func (it *item) spell() string {
	if it.isDrawing() {
		return it.spellDrawing()
	}
	return it.spellItem(it.group, it.id)
}

func (d *dispatch) startCheckedGroup(items []*item) {
	c := d.checker
	c.races.StartGroup(c.groupsStarted)
	c.groupsStarted++
	c.barriersOpened = 0
	clear(c.gatherings)
	for _, o := range c.locals {
		if !o.initialized {
			c.localShadow.Forget(o.start, o.size)
		} else {
			clear(c.localShadow.Undefined[o.start:][:o.size])
		}
	}
	for i, it := range items {
		it.number, it.privates, it.idlePolls = i, it.privates[:0], 0
		if it.state == ended { // a helper pixel that nobody needs
			continue
		}
		fr := it.top()
		it.shadows = append(it.shadows[:0], fr.plan.shadows...)
		it.privateShadow.Resize(0)
		it.privateShadow.Resize(len(it.stack))
		it.declareByValue(fr)
	}
}

func (it *item) runChecked() {
	for it.state == running {
		it.runQuickly()
		it.steps++
		it.checkLimits()
		it.stepChecked()
	}
}

func (it *item) checkLimits() {
	c := it.checker
	switch {
	case it.steps > it.stepLimit:
		c.atLimit = true
		diag.Fail(it.position(), "a work-group is still running after %d instructions", it.groupSteps)
	case it.steps > maxCheckedSteps:
		c.atLimit = true
		diag.Fail(it.position(), "the launch is still running after %d instructions", int64(maxCheckedSteps))
	case c.races.HeldBytes() > c.MaxHistoryBytes:
		c.atLimit = true
		diag.Fail(it.position(), "to remember who has touched each byte would take over %d MiB", c.MaxHistoryBytes>>20)
	}
}

// maxCheckedSteps is some tens of seconds.
const maxCheckedSteps = 4_000_000_000

// stepChecked runs any instruction, and follows what it does.
func (it *item) stepChecked() {
	c, fr, v := it.checker, it.top(), it.current()
	c.touched, c.saved, c.following = c.touched[:0], c.saved[:0], followsMemory(v)
	switch {
	case fr.plan.homeOf(v) != nil:
		it.moveVariable(fr, v)
		fr.index++
	case v.Op.IsTerminator():
		it.leaveChecked(fr, v)
	case v.Op == ir.OpCall && !isWave(v):
		it.callChecked(v)
	default:
		index := fr.index
		it.checkAddresses(fr, v)
		if it.stage != nil && v.Op == ir.OpIntrinsic && v.Intrinsic().IsGraphics() {
			it.checkGraphics(fr, v)
		}
		it.step(fr, v)
		fr.index = index // what is found now is found at this instruction
		it.follow(fr, v)
		it.order(fr, v)
		if it.state == running {
			fr.index++
		}
	}
	c.following = false
	if it.state == trapped {
		it.reportTrap(v)
	}
}

func (it *item) leaveChecked(fr *frame, v *ir.Value) {
	operands := fr.operands[v.ID]
	switch {
	case v.Op == ir.OpRet && len(it.frames) > 1:
		stackSize, base := fr.stackSize, fr.base
		if len(operands) > 0 {
			caller := &it.frames[len(it.frames)-2]
			call := caller.block.Instrs[caller.index]
			copy(it.shadow(caller, caller.results[call.ID]), it.shadow(fr, operands[0]))
		}
		it.step(fr, v)
		it.shadows = it.shadows[:base]
		it.privateShadow.Resize(stackSize)
		for len(it.privates) > 0 && it.privates[len(it.privates)-1].start >= stackSize {
			it.privates = it.privates[:len(it.privates)-1]
		}
	case v.Op == ir.OpRet || v.Op == ir.OpUnreachable:
		it.step(fr, v)
	default:
		// A built-in may be given a vector of which only a part is wanted, so its own branches decide nothing yet.
		if len(operands) > 0 && !fr.Library {
			it.requireDefined(it.shadow(fr, operands[0]), "decides a branch")
		}
		from := fr.block
		it.step(fr, v)
		it.followPhis(fr, from)
	}
}

func (it *item) callChecked(v *ir.Value) {
	depth := len(it.frames)
	it.requireDefined(it.shadow(it.top(), it.top().operands[v.ID][0]), "is called")
	it.step(it.top(), v)
	caller := &it.frames[depth-1]
	if len(it.frames) == depth {
		clear(it.shadow(caller, caller.results[v.ID]))
		return
	}
	fr := it.top()
	it.shadows = append(it.shadows, fr.plan.shadows...)
	for i, param := range fr.Params {
		copy(it.shadow(fr, fr.results[param.ID]), it.shadow(caller, caller.operands[v.ID][i+1]))
	}
	// Each struct that is passed by value has been copied.
	it.privateShadow.Resize(len(it.stack))
	for pair := range slices.Chunk(it.checker.touched, 2) {
		it.copyShadow(&pair[0], &pair[1])
		it.observe(&pair[1], check.Read, it.site())
	}
	it.declareByValue(fr)
}

func (it *item) reportTrap(v *ir.Value) {
	// One in a built-in is that of an assert, whose message is known once the run has ended.
	if v.IsIntrinsic(ir.Trap) && it.top().Library || it.isHelper() {
		return
	}
	pos, what := it.position(), "reaches a trap"
	if v.Op == ir.OpUnreachable {
		what = "reaches code that is marked as unreachable"
	}
	if it.checker.isNew(check.Trap, pos, diag.Pos{}, nil) {
		it.checker.add(check.Trap, it.who(), pos, diag.Pos{}, it.spell()+" "+what, "")
	}
}
