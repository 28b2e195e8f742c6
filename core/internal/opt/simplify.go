package opt

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

const (
	// maxRuleDepth bounds how many rules may fire on what another has built.
	maxRuleDepth = 12
	// maxSimplifySweeps bounds the sweeps. Only a change that comes round a loop needs another.
	maxSimplifySweeps = 4
	// maxFreezeDepth and maxUpperHalfDepth bound how far up an expression those rules look.
	maxFreezeDepth    = 6
	maxUpperHalfDepth = 3
)

// Simplify folds constants and rewrites instructions into cheaper ones that give the same bits.
//
// It sweeps forwards, so that a rule sees operands that are already simple, with constants on the right.
// What a rule builds is simplified in turn. A branch on a constant goes at once, so that the phis after it
// fold in the same sweep.
//
// The pass also runs on lowered IR and knows no target, so a rule may build only what is legal wherever
// the instruction that it replaces is: no new vector, no arithmetic on i8 or on a new i64, no trunc to i1,
// and no division or i64 multiplication but in place of another.
//
// The rules are in the files simplify_*.go. In their comments, c and d are constants.
func Simplify(f *ir.Func) (changed bool) {
	before := f.Edits()
	for range maxSimplifySweeps {
		s := &simplifier{f: f, dom: analysis.Dominators(f), known: analysis.NewKnownBits(f), uses: f.UseCounts()}
		s.sweep()
		again := s.finish()
		s.known.Recycle()
		if !again {
			break
		}
	}
	return f.Edits() > before
}

type simplifier struct {
	f     *ir.Func
	dom   *analysis.DomTree
	known *analysis.KnownBits
	// uses is an estimate that guides choices. No rule's correctness depends on it.
	uses []int32
	// swept marks the blocks that are done.
	swept []bool
	// current is the instruction being simplified, and out what its block has become so far.
	current *ir.Value
	out     []*ir.Value
	depth   int
	// toNearest says that the instruction whose rule is firing has that mark. What the rule builds gets it too.
	toNearest bool
}

func (s *simplifier) sweep() {
	s.swept = make([]bool, s.f.NumBlocks())
	for _, b := range s.f.Blocks {
		// A block is dead once folded branches have left it only its own back edges.
		isForward := func(pred *ir.Block) bool { return !s.dom.Dominates(b, pred) }
		if b != s.f.Entry() && !slices.ContainsFunc(b.Preds, isForward) {
			removeSuccs(b)
			continue
		}
		s.out = s.out[:0]
		for _, v := range b.Instrs {
			s.visit(v)
		}
		if len(s.out) != len(b.Instrs) {
			s.f.NoteEdit()
		}
		b.Instrs = append(b.Instrs[:0], s.out...)
		s.swept[b.ID] = true
		simplifyBranch(b)
	}
}

func (s *simplifier) visit(v *ir.Value) {
	s.current = v
	v.ResolveArgs()
	result := s.place(v)
	if result == v {
		return
	}
	v.ReplaceWith(result)
	if !result.IsConstant() {
		s.uses = padded(s.uses, int(result.ID)+1)
		s.uses[result.ID] += s.uses[v.ID]
		s.countUses(v, -1)
		if result.Name == "" && result.Op != ir.OpParam {
			result.Name = v.Name
		}
	}
}

// finish tidies up, and reports whether a loop's phi has turned out to have one value.
func (s *simplifier) finish() (again bool) {
	s.f.SortBlocks()
	s.f.Resolve()
	for _, b := range s.f.Blocks {
		again = again || slices.ContainsFunc(b.Phis(), func(phi *ir.Value) bool { return s.simplifyPhi(phi) != nil })
	}
	return again
}

func (s *simplifier) countUses(v *ir.Value, change int32) {
	s.uses = padded(s.uses, s.f.NumValues())
	for _, arg := range v.Args {
		if !arg.IsConstant() {
			s.uses[arg.ID] += change
		}
	}
}

func (s *simplifier) hasOneUse(v *ir.Value) bool {
	return !v.IsConstant() && (int(v.ID) >= len(s.uses) || s.uses[v.ID] <= 1)
}

// place gives a simpler value than v, or else adds v to the block.
func (s *simplifier) place(v *ir.Value) *ir.Value {
	if s.depth < maxRuleDepth {
		outer := s.toNearest
		s.toNearest = v.Marked(ir.ToNearest)
		s.depth++
		result := s.simplify(v)
		s.depth--
		s.toNearest = outer
		if result != nil {
			return result
		}
	}
	if analysis.Tracked(v.Type) {
		if k := s.known.Learn(v); k.IsConstant() && v.Removable() {
			return ir.ConstBits(v.Type, k.Ones)
		}
	}
	if v != s.current {
		s.countUses(v, 1)
	}
	s.out = append(s.out, v)
	return v
}

// simplify, like every rule, returns nil to leave v as it is.
func (s *simplifier) simplify(v *ir.Value) *ir.Value {
	switch {
	case v.Op == ir.OpPhi:
		return s.simplifyPhi(v)
	case v.Op == ir.OpLoad:
		return loadedConstant(v)
	case v.Effects() != 0 || v.Op.IsTerminator() || len(v.Args) == 0 || slices.ContainsFunc(v.Args, holdsExpression):
		return nil
	}
	if result := fold(v, v.Args); result != nil {
		return result
	}
	s.orderOperands(v)
	if result := s.foldIntoSelect(v); result != nil {
		return result
	}
	switch {
	case v.Op.IsBinary() && analysis.Tracked(v.Type):
		return s.simplifyInteger(v)
	case v.Op.IsBinary() && v.Type.IsFloat(), v.Op == ir.OpFNeg:
		return s.simplifyFloat(v)
	case v.Op.IsCast():
		return s.simplifyCast(v)
	case v.Op == ir.OpICmp:
		return s.simplifyICmp(v)
	case v.Op == ir.OpFCmp:
		return s.simplifyFCmp(v)
	case v.Op == ir.OpSelect:
		return s.simplifySelect(v)
	case v.Op == ir.OpIntrinsic:
		return s.simplifyIntrinsic(v)
	case v.Op == ir.OpFreeze && s.isWellDefined(v.Args[0], maxFreezeDepth):
		return v.Args[0]
	case v.IsPtrAdd():
		return s.simplifyPtrAdd(v)
	}
	return s.simplifyMember(v)
}

// orderOperands puts a constant second, where the operation allows.
func (s *simplifier) orderOperands(v *ir.Value) {
	if len(v.Args) < 2 || !v.Args[0].IsConstant() || v.Args[1].IsConstant() {
		return
	}
	if v.Op.IsCompare() {
		v.Pred = v.Pred.Swapped()
	} else if !v.Op.IsCommutative() && (v.Op != ir.OpIntrinsic || !isCommutative(v.Intrinsic())) {
		return
	}
	v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
	s.f.NoteEdit()
}

func simplifyBranch(b *ir.Block) {
	if branch := b.Terminator(); branch.Op == ir.OpCondBr && complemented(branch.Args[0]) != nil {
		branch.SetArg(0, complemented(branch.Args[0]))
		b.Succs[0], b.Succs[1] = b.Succs[1], b.Succs[0]
	}
	foldBranch(b)
}

// simplifyPhi finds the one value that a phi has, itself and undefined operands aside.
func (s *simplifier) simplifyPhi(phi *ir.Value) *ir.Value {
	var only *ir.Value
	undefined := false
	for _, arg := range phi.Args {
		switch {
		case arg == phi:
		case arg.Op == ir.OpUndef:
			undefined = true
		case only != nil && !sameOperand(only, arg):
			return nil
		default:
			only = arg
		}
	}
	switch {
	case only == nil:
		return ir.Undef(phi.Type)
	case only.Block == nil:
		return only
	case only.Block == phi.Block || !s.swept[only.Block.ID]: // it comes round a loop
		return nil
	case undefined && !s.dom.Dominates(only.Block, phi.Block): // the path of the undefined operand does not compute it
		return nil
	}
	return only
}
