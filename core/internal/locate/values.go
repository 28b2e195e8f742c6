package locate

import (
	"slices"
	"strconv"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// A tracked value's name is a tag, which leads to the variables that it is. A copy of it, as inlining and unrolling
// make, has the same name and so is the same variables. After each pass:
//
//   - anything else that was given the name loses it, since a name is only a hint;
//   - a value that was replaced hands its variables to what replaced it;
//   - an extension hands them to its operand, since it is rarely computed as such;
//   - a value that may have been given another meaning loses them;
//   - a value that now runs under other conditions than its line does is marked as speculated.
//
// A speculated value is what its line gives, if that is reached. That holds only if it is computed once. In a loop, or
// in one of several copies, it may be from a pass that never gets to the line, and would hide the true value of the
// pass before. Such a variable is doubtful, and is not shown.
//
// A pass may change an instruction in place. Its users rely on its value, so the pass can change that only by changing
// a user too, as when it inverts a comparison and swaps the arms of the branch. Such a pair is what is looked for.

// link says that a value, or a lane of a vector, is a variable.
type link struct {
	variable, lane int
	// extension is OpZExt or OpSExt if the variable is wider than the value.
	extension    ir.Op
	isSpeculated bool
}

type tag struct {
	// typ, op and pos are those of the value, and so of any copy.
	typ   *ir.Type
	op    ir.Op
	pos   diag.Pos
	links []link
}

// shape is an instruction as it was before a pass.
type shape struct {
	value *ir.Value
	name  string
	block *ir.Block
	op    ir.Op
	pred  ir.Pred
	imm   uint64
	args  []*ir.Value
	// successor is a branch's first.
	successor *ir.Block
}

type valueTracker struct {
	tags map[string]tag
	// shapes has every instruction of each function, and edits its count of changes when they were taken.
	shapes map[*ir.Func][]shape
	edits  map[*ir.Func]int
	// heads has the same entry for blocks that are control equivalent.
	heads map[*ir.Block]*ir.Block
	// isInlined and isCopied are by variable. The first copy that the inliner makes only takes the place of the original.
	isInlined, isCopied map[int]bool
}

func newValueTracker() *valueTracker {
	return &valueTracker{
		tags: map[string]tag{}, shapes: map[*ir.Func][]shape{}, edits: map[*ir.Func]int{}, heads: map[*ir.Block]*ir.Block{},
		isInlined: map[int]bool{}, isCopied: map[int]bool{},
	}
}

// linksOf gives none for a value whose type a pass has changed.
func (t *valueTracker) linksOf(v *ir.Value) []link {
	if tag := t.tags[v.Name]; tag.typ == v.Type {
		return tag.links
	}
	return nil
}

func (t *valueTracker) track(v *ir.Value, links ...link) {
	if v.Block == nil || len(links) == 0 {
		return
	}
	if isExtension := v.Op == ir.OpZExt || v.Op == ir.OpSExt; isExtension && v.Args[0].Type.Scalar() != ir.I1 {
		var narrower []link
		operand := v.Args[0].Resolved()
		isMoved := !t.areEquivalent(operand.Block, v.Block)
		for _, l := range links {
			// The sign of what has been extended with zeros is zero. The other way round the two make no one extension.
			if l.extension != ir.OpZExt || v.Op == ir.OpZExt {
				narrower = append(narrower, link{l.variable, l.lane, v.Op, l.isSpeculated || isMoved})
			}
		}
		// An operand is an extension only as deep as integers have widths.
		t.track(operand, narrower...)
	}
	all := slices.Clone(t.linksOf(v))
	for _, l := range links {
		if !slices.Contains(all, l) {
			all = append(all, l)
		}
	}
	// Copies may share the old name, so it keeps its meaning.
	v.Name = "\x00" + strconv.Itoa(len(t.tags)) + "\x00"
	t.tags[v.Name] = tag{v.Type, v.Op, v.Pos, all}
}

func (t *valueTracker) remember(m *ir.Module) {
	for _, f := range m.Funcs {
		if edits, isKnown := t.edits[f]; isKnown && edits == f.Edits() {
			continue
		}
		shapes := t.shapes[f][:0]
		for v := range f.Instructions {
			s := shape{value: v, name: v.Name, block: v.Block, op: v.Op, pred: v.Pred, imm: v.Imm, args: slices.Clone(v.Args)}
			if v.Op == ir.OpCondBr {
				s.successor = v.Block.Succs[0]
			}
			shapes = append(shapes, s)
		}
		t.shapes[f], t.edits[f] = shapes, f.Edits()
		t.findHeads(f)
	}
}

func speculated(links []link) []link {
	marked := slices.Clone(links)
	for i := range marked {
		marked[i].isSpeculated = true
	}
	return marked
}

// movesCode reports whether a pass gives instructions other operands only because it copies or moves blocks, or takes
// vectors apart. Each operand then stands for what it did.
func movesCode(pass string) bool {
	return slices.Contains([]string{"inline", "rotate-loops", "unroll-loops", "simplify-cfg", "scalarize", "layout-blocks"}, pass)
}

// hoists reports whether a pass moves values to blocks that are new, and yet are no part of the old.
func hoists(pass string) bool {
	return pass == "licm" || pass == "rotate-loops" || pass == "unroll-loops"
}

// narrows is the pass that replaces a long by one whose upper half is wrong, where no user reads that.
const narrows = "narrow-integers"

// isChanged allows the operands to have been replaced, and to have changed places.
func (s *shape) isChanged(pass string) bool {
	v := s.value
	switch {
	case v.Op != s.op || v.Pred != s.pred || v.Op == ir.OpIntrinsic && v.Imm != s.imm:
		return true
	case movesCode(pass):
		return false
	case len(v.Args) != len(s.args) || v.Op == ir.OpCondBr && v.Block != nil && v.Block.Succs[0] != s.successor:
		return true
	}
	isSame := func(before, now *ir.Value) bool { return ir.Same(before.Resolved(), now.Resolved()) }
	if slices.EqualFunc(s.args, v.Args, isSame) {
		return false
	}
	isSwapped := len(s.args) == 2 && isSame(s.args[0], v.Args[1]) && isSame(s.args[1], v.Args[0])
	return !isSwapped || !v.Op.IsCommutative()
}

// review follows what a pass has done.
func (t *valueTracker) review(m *ir.Module, pass string) {
	for _, f := range m.Funcs {
		if t.edits[f] != f.Edits() {
			t.reviewFunction(f, pass)
		}
	}
	t.remember(m)
}

func (t *valueTracker) noteCopy(links []link, pass string) {
	for _, l := range links {
		if pass == "inline" && !t.isInlined[l.variable] {
			t.isInlined[l.variable] = true
		} else {
			t.isCopied[l.variable] = true
		}
	}
}

func (t *valueTracker) reviewFunction(f *ir.Func, pass string) {
	shapes := t.shapes[f]
	isOld, remains := map[*ir.Value]bool{}, map[*ir.Value]bool{}
	for _, s := range shapes {
		isOld[s.value], s.value.Name = true, s.name
	}
	for v := range f.Instructions {
		remains[v] = true
		tag, isTagged := t.tags[v.Name]
		switch {
		case !isTagged || isOld[v]:
		case movesCode(pass) && v.Op == tag.op && v.Pos == tag.pos:
			t.noteCopy(tag.links, pass)
		default:
			v.Name = ""
		}
	}
	changed, hasChangedUser := map[*ir.Value]bool{}, map[*ir.Value]bool{}
	for i := range shapes {
		s := &shapes[i]
		changed[s.value] = remains[s.value] && s.isChanged(pass)
		if changed[s.value] || !remains[s.value] {
			for _, arg := range s.args {
				hasChangedUser[arg] = true
			}
		}
	}
	for _, s := range shapes {
		switch v, links := s.value, t.linksOf(s.value); {
		case links == nil || !remains[v]:
		case changed[v] && hasChangedUser[v]:
			v.Name = ""
		case !t.runsWith(v.Block, s.block) || hoists(pass) && t.heads[v.Block] == nil:
			v.Name = ""
			t.track(v, speculated(links)...)
		}
	}
	repeats := mayRepeat(f)
	for _, s := range shapes {
		v := s.value
		links, replacement := t.linksOf(v), v.Resolved()
		if links == nil || replacement == v || replacement.Block == nil {
			continue
		}
		switch {
		case replacement.Type != v.Type || pass == narrows && v.Type.Scalar() == ir.I64:
		case t.runsWith(replacement.Block, s.block):
			t.track(replacement, links...)
		case !repeats[replacement.Block]:
			// In a loop it could be ahead by an iteration, as the increment is of the counter that it replaces.
			t.track(replacement, speculated(links)...)
		}
	}
}

// extractLanes gives each lane of a tracked vector an instruction. The next pass replaces that with the scalar.
func (t *valueTracker) extractLanes(m *ir.Module) {
	for _, f := range m.Funcs {
		for _, b := range f.Blocks {
			var extracts []*ir.Value
			for _, v := range b.Instrs {
				if !v.Type.IsVector() {
					continue
				}
				for _, l := range t.linksOf(v) {
					extract := f.NewValue(ir.OpExtractElement, v.Type.Scalar())
					extract.SetArgs(v, ir.ConstInt(ir.I32, int64(l.lane)))
					extract.Block = b
					t.track(extract, link{l.variable, 0, l.extension, l.isSpeculated})
					extracts = append(extracts, extract)
				}
			}
			if extracts != nil {
				b.Instrs = slices.Insert(b.Instrs, len(b.Instrs)-1, extracts...)
				f.NoteEdit()
			}
		}
	}
	t.remember(m)
}
