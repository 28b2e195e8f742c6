package opt

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// CSE replaces each instruction by an equal one that dominates it, and each load by the value that
// a dominating load or store has shown its memory to hold. A condition is a constant where a branch has decided it.
//
// It is dominator-based value numbering (Briggs, Cooper and Simpson, "Value Numbering", 1997): one walk down the
// dominator tree, with a hash table of the expressions met on the way.
func CSE(f *ir.Func) (changed bool) {
	before := f.Edits()
	dom := analysis.Dominators(f)
	capacity := 2 << bits.Len(uint(f.NumValues())) // a power of two, and never over half full
	entries := recycledEntries.Get().(*[]*ir.Value)
	*entries = append((*entries)[:0], make([]*ir.Value, capacity)...)
	table := expressionTable{dom: dom, moved: map[*ir.Value]bool{}, entries: *entries}
	memory := newMemoryHistory(f, dom)
	conditions := knownConditions{dom: dom, byValue: map[*ir.Value]knownCondition{}}
	for _, b := range dom.Preorder(f) {
		memory.enter(b)
		conditions.enter(b)
		for _, v := range b.Instrs {
			v.ResolveArgs()
			conditions.apply(v)
			switch effects := v.Effects(); {
			case effects&(ir.Reads|ir.Writes) != 0:
				memory.visit(v)
			case effects != 0, v.Op.IsTerminator(), v.Op == ir.OpAlloca: // no two of these are the same
			case extractedMember(v) != nil:
				// A stored vector has taken the place of a load, and lowered IR may not read it.
				v.ReplaceWith(extractedMember(v))
			default:
				if earlier := table.intern(v); earlier != v {
					earlier.Flags &= v.Flags // it may promise only what both did
					v.ReplaceWith(earlier)
				}
			}
		}
	}
	table.moveHoisted(f)
	f.Resolve()
	clear(*entries) // so that the pool keeps no module alive
	recycledEntries.Put(entries)
	return f.Edits() > before
}

var recycledEntries = sync.Pool{New: func() any { return new([]*ir.Value) }}

// knownConditions records the conditions that the branches above the current block have tested.
type knownConditions struct {
	dom     *analysis.DomTree
	byValue map[*ir.Value]knownCondition
}

// knownCondition says that a condition has this outcome in the blocks that from dominates.
type knownCondition struct {
	from    *ir.Block
	outcome bool
}

// enter notes the outcome of the branch that is the only way into b.
func (c knownConditions) enter(b *ir.Block) {
	if len(b.Preds) != 1 {
		return
	}
	if branch := b.Preds[0].Terminator(); branch.Op == ir.OpCondBr {
		c.byValue[branch.Args[0]] = knownCondition{from: b, outcome: b.Preds[0].Succs[0] == b}
	}
}

// apply makes constants of v's operands whose outcome is known.
func (c knownConditions) apply(v *ir.Value) {
	for i, arg := range v.Args {
		if arg.Type != ir.I1 || v.Op == ir.OpPhi {
			continue
		}
		if known, ok := c.byValue[arg]; ok && !arg.IsConstant() && c.dom.Dominates(known.from, v.Block) {
			v.SetArg(i, ir.ConstBool(known.outcome))
		}
	}
}

// expressionTable is a hash set with open addressing. Blocks come in preorder of the dominator tree,
// so an entry that does not dominate the current block is of no more use, and may be overwritten.
type expressionTable struct {
	dom     *analysis.DomTree
	entries []*ir.Value
	hoisted []*ir.Value
	moved   map[*ir.Value]bool
}

// intern returns an instruction that dominates v and is equal to it, or else v.
func (t *expressionTable) intern(v *ir.Value) *ir.Value {
	mask := uint64(len(t.entries) - 1)
	for i := hashExpression(v) & mask; ; i = (i + 1) & mask {
		entry := t.entries[i]
		if entry != nil && !sameExpression(entry, v) {
			continue
		}
		if entry != nil && t.dom.Dominates(entry.Block, v.Block) {
			return entry
		}
		if entry != nil && t.canHoist(entry, v) {
			t.hoist(entry)
			return entry
		}
		t.entries[i] = v
		return v
	}
}

// canHoist reports whether a branch has earlier in the first block of one arm and v in that of the other, so that
// one copy above it will do. Their operands are the same, and so come from above the branch too. A truth value
// stays, to spare flag registers.
func (t *expressionTable) canHoist(earlier, v *ir.Value) bool {
	one, other := earlier.Block.Preds, v.Block.Preds
	if len(one) != 1 || len(other) != 1 || one[0] != other[0] || len(one[0].Succs) != 2 {
		return false
	}
	// What has moved once stays, so that the list keeps definitions before their uses.
	return isSpeculable(v) && (v.Type.IsFloat() || isWord(v.Type)) && !t.moved[earlier]
}

// hoist gives v to the block above its own. moveHoisted puts it there once the walk is over.
func (t *expressionTable) hoist(v *ir.Value) {
	t.moved[v] = true
	v.Block = v.Block.Preds[0]
	t.hoisted = append(t.hoisted, v)
}

// moveHoisted puts the hoisted instructions in the blocks that they now name.
func (t *expressionTable) moveHoisted(f *ir.Func) {
	if len(t.hoisted) == 0 {
		return
	}
	for _, b := range f.Blocks {
		b.Instrs = slices.DeleteFunc(b.Instrs, func(v *ir.Value) bool { return v.Block != b })
	}
	for _, v := range t.hoisted {
		v.Block.Insert(len(v.Block.Instrs)-1, v)
	}
}

// mix adds x to a hash: it multiplies by 2^64 over the golden ratio, and folds the halves of the product together.
func mix(hash, x uint64) uint64 {
	high, low := bits.Mul64(hash^x, 0x9e3779b97f4a7c15)
	return high ^ low
}

func hashExpression(v *ir.Value) uint64 {
	hash := mix(uint64(v.Op)<<8|uint64(v.Pred)|uint64(v.Type.Bits)<<16, v.Imm<<32)
	if v.Op == ir.OpPhi {
		hash = mix(hash, uint64(v.Block.ID))
	}
	indexes, _ := v.Aux.([]int)
	for _, index := range indexes {
		hash = mix(hash, uint64(index))
	}
	if v.Op.IsCommutative() {
		return mix(hash, hashOperand(v.Args[0])+hashOperand(v.Args[1]))
	}
	for _, arg := range v.Args {
		hash = mix(hash, hashOperand(arg))
	}
	return hash
}

func hashOperand(v *ir.Value) uint64 {
	if !v.IsConstant() {
		return mix(1, uint64(v.ID)<<1)
	}
	hash := mix(uint64(v.Op)<<56, v.Imm)
	switch v.Op {
	case ir.OpGlobal:
		for _, c := range []byte(v.Global().Name) {
			hash = mix(hash, uint64(c))
		}
	case ir.OpWideConst:
		hash = mix(hash, v.Big().Uint64())
	}
	for _, member := range v.Args {
		hash = mix(hash, hashOperand(member))
	}
	return hash
}

func sameExpression(a, b *ir.Value) bool {
	if a.Op != b.Op || a.Type != b.Type || a.Pred != b.Pred || a.Imm != b.Imm {
		return false
	}
	switch a.Op {
	case ir.OpPhi:
		if a.Block != b.Block {
			return false
		}
	case ir.OpGetElementPtr:
		if a.ElemType() != b.ElemType() {
			return false
		}
	case ir.OpShuffleVector, ir.OpExtractValue, ir.OpInsertValue:
		if !slices.Equal(a.Indexes(), b.Indexes()) {
			return false
		}
	}
	return slices.EqualFunc(a.Args, b.Args, sameOperand) ||
		a.Op.IsCommutative() && sameOperand(a.Args[0], b.Args[1]) && sameOperand(a.Args[1], b.Args[0])
}

// sameOperand is ir.Same for constants of every type.
func sameOperand(a, b *ir.Value) bool {
	if a == b || a.Op != b.Op || a.Type != b.Type {
		return a == b
	}
	switch a.Op {
	case ir.OpConst, ir.OpUndef, ir.OpZero:
		return a.Imm == b.Imm
	case ir.OpWideConst:
		return a.Big().Cmp(b.Big()) == 0
	case ir.OpAggregate:
		return slices.EqualFunc(a.Args, b.Args, sameOperand)
	}
	return false
}
