package opt

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

const (
	// maxRegisterArray is the size of the largest array that can hope to stay in registers.
	maxRegisterArray = 1024
	// maxChoices bounds the scalars that one access chooses among by selects, and maxChoicesInAll those of all the
	// accesses to an array.
	maxChoices      = 16
	maxChoicesInAll = 256
	// maxComparedRows bounds the same for the stores with a varying index into an array that is indexed indirectly.
	maxComparedRows = 512
)

// What an access costs, in instructions.
const (
	perChoice = 2 // a compare, and a select or a move
	// perUniformIndex sets the address register, and perVaryingIndex does that for each channel.
	perUniformIndex = 3
	perVaryingIndex = 5
	// perScratchAccess stands for the message's address, and for a part of its hundreds of cycles.
	perScratchAccess = 24
)

// MemoryReason says why a private variable stays in memory.
type MemoryReason uint8

// The reasons.
const (
	inRegisters MemoryReason = iota
	AddressEscapes
	TooLargeToIndex
	IrregularAccess
	VaryingStores
	IndexedAmongCalls
)

func (r MemoryReason) String() string {
	return [...]string{
		AddressEscapes:    "it is volatile, or its address is stored, compared, passed on or chosen at run time",
		TooLargeToIndex:   "it is indexed at run time, and too large to keep in registers",
		IrregularAccess:   "it is accessed out of bounds, in large blocks, or in pieces that do not line up",
		VaryingStores:     "it is stored to at indexes that differ between work-items, which costs more in registers",
		IndexedAmongCalls: "it is indexed at run time, in code that has calls",
	}[r]
}

// ArrayInMemory is a private variable that no pass could move to registers.
type ArrayInMemory struct {
	Alloca *ir.Value
	// Access is its first at a computed index, or else its first of any kind, or nil.
	Access *ir.Value
	Reason MemoryReason
}

// ArraysInMemory says why each variable that SelectFromArrays has left is still there. room is what that was given.
func ArraysInMemory(f *ir.Func, room int) (arrays []ArrayInMemory) {
	for _, plan := range newArrayPlanner(f, room).plan(analyzeFrame(f)) {
		if plan.reason == inRegisters {
			continue
		}
		array := ArrayInMemory{Alloca: plan.alloca, Reason: plan.reason}
		if len(plan.accesses) > 0 {
			array.Access = plan.accesses[max(slices.IndexFunc(plan.accesses, access.isIndexed), 0)].instr
		}
		arrays = append(arrays, array)
	}
	return arrays
}

// arrayPlan is the decision for one variable.
type arrayPlan struct {
	*slot
	reason MemoryReason
	// unit is the bytes that take a dword of a register if the array is indexed indirectly, and otherwise 0.
	unit int
	// strides has the distance between the candidates of each indexed access.
	strides map[*ir.Value]int
}

func (a access) isIndexed() bool { return a.indexed }

type arrayPlanner struct {
	f *ir.Func
	// room counts the dwords that are left for arrays that are indexed indirectly.
	room     int
	hasCalls bool
	// numbered counts the arrays that f has in registers already.
	numbered int
	// The analyses are made when the first array needs them.
	known   *analysis.KnownBits
	varying analysis.Varying
	nest    *analysis.LoopNest
}

func newArrayPlanner(f *ir.Func, room int) *arrayPlanner {
	return &arrayPlanner{f: f, room: min(room, ir.MaxArrayElements), hasCalls: !f.Kernel}
}

func (p *arrayPlanner) plan(fr *frame) []arrayPlan {
	plans := make([]arrayPlan, len(fr.slots))
	for i, s := range fr.slots {
		plans[i].slot = s
		switch {
		case s.escapes:
			plans[i].reason = AddressEscapes
		case !slices.ContainsFunc(s.accesses, access.isIndexed):
			plans[i].reason = IrregularAccess // or SROA would have taken it
		case s.size > maxRegisterArray:
			plans[i].reason = TooLargeToIndex
		default:
			p.analyze()
			p.decide(&plans[i])
		}
	}
	return plans
}

func (p *arrayPlanner) analyze() {
	if p.known != nil {
		return
	}
	p.known, p.varying, p.nest = analysis.FindKnownBits(p.f), analysis.FindVarying(p.f), analysis.Loops(p.f)
	taken := map[int]int{} // the arrays of an earlier run
	for v := range p.f.Instructions {
		p.hasCalls = p.hasCalls || v.Op == ir.OpCall
		if v.IsArrayAccess() {
			a := v.ArrayAccess()
			p.numbered = max(p.numbered, a.Array+1)
			p.room -= max(a.Limit+a.Offset+1-taken[a.Array], 0)
			taken[a.Array] = max(taken[a.Array], a.Limit+a.Offset+1)
		}
	}
}

// weight is how many times more often an access is taken to run than the code outside all loops.
func (p *arrayPlanner) weight(a access) int { return 1 << (3 * min(p.nest.Depth(a.instr.Block), 4)) }

func (p *arrayPlanner) decide(plan *arrayPlan) {
	plan.strides = map[*ir.Value]int{}
	inScratch := 0
	for _, a := range plan.accesses {
		isWhole := a.instr.Op != ir.OpIntrinsic && hasByteScalars(accessType(a.instr)) && !accessType(a.instr).IsAggregate()
		if a.indexed && (!isWhole || a.size > plan.size) || !a.indexed && a.isUnsplittable() {
			plan.reason = IrregularAccess
			return
		}
		if a.indexed {
			for _, index := range indexesOf(a.instr) {
				plan.strides[a.instr] = gcd(plan.strides[a.instr], divisorOf(p.known, index))
			}
		}
		const bytesPerMessage = 16
		inScratch += p.weight(a) * perScratchAccess * ((a.size + bytesPerMessage - 1) / bytesPerMessage)
	}
	bySelects, canSelect := p.costOfSelects(plan)
	unit := plan.commonUnit()
	switch {
	case unit == 0:
		plan.reason = IrregularAccess
	case p.hasCalls:
		plan.reason = IndexedAmongCalls
	case plan.size > unit*min(p.room, ir.MaxArrayElements-p.numbered):
		plan.reason = TooLargeToIndex
	default:
		indirectly, isShort := p.costOfIndirection(plan, unit)
		if isShort && indirectly < inScratch && (!canSelect || indirectly < bySelects) {
			plan.unit = unit
			p.room -= plan.size / unit
			return
		}
		plan.reason = VaryingStores
	}
	if canSelect {
		plan.reason = inRegisters
	}
}

func (p *arrayPlanner) costOfSelects(plan *arrayPlan) (cost int, isPossible bool) {
	total := 0
	for _, a := range plan.accesses {
		if !a.indexed {
			continue
		}
		stride := plan.strides[a.instr]
		choices := (plan.size + stride - 1) / stride * accessType(a.instr).Lanes()
		total += choices
		if stride < a.size || choices > maxChoices || total > maxChoicesInAll {
			return 0, false
		}
		cost += p.weight(a) * perChoice * choices
	}
	return cost, true
}

// commonUnit is the largest number of bytes, up to a dword, that all accesses can be cut into. It is 0 if one has
// scalars that are no whole number of bytes.
func (plan *arrayPlan) commonUnit() int {
	unit := gcd(4, plan.size)
	for _, a := range plan.accesses {
		unit = gcd(gcd(unit, max(a.offset, -a.offset)), gcd(a.size, plan.strides[a.instr]))
		if a.instr.Op == ir.OpIntrinsic {
			// The two sides of a copy might be cut differently.
			if !a.instr.IsIntrinsic(ir.MemSet) && mayBePrivate(a.instr.Args[0]) && mayBePrivate(a.instr.Args[1]) {
				return 0
			}
			continue
		}
		t := accessType(a.instr)
		if t.IsAggregate() || t.Scalar().Bits != 8*t.Scalar().Size() {
			return 0
		}
		unit = gcd(unit, t.Scalar().Size())
	}
	return unit
}

func (p *arrayPlanner) costOfIndirection(plan *arrayPlan, unit int) (cost int, isShort bool) {
	compared := 0
	for _, a := range plan.accesses {
		moves := a.size / unit
		switch {
		case !a.indexed:
		case !slices.ContainsFunc(indexesOf(a.instr), p.varying.Has):
			moves += perUniformIndex
		case a.instr.Op == ir.OpLoad:
			moves *= 1 + perVaryingIndex
		default:
			compared += moves * plan.size / unit
			moves *= perChoice * plan.size / unit
		}
		cost += p.weight(a) * moves
	}
	return cost, compared <= maxComparedRows
}
