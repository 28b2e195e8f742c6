package interp

// Local and private memory start undefined. To read or copy such bits is no bug: padding and the unused part of a
// vector travel like that. So they are followed, bit by bit, until they decide a branch, an address or a result.
//
// The constant undef counts as defined, since compilers use it for lanes and members that nothing will read.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/check"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// shadow has the undefined bits of a word, and if there are any, where they were first read.
type shadow struct {
	undefined uint64
	origin    check.Origin
}

// An origin is a site, a variable's number, and an offset in that variable.
const (
	originOffsetBits   = 24
	originVariableBits = 20
)

func (it *item) newOrigin(v *declaration, offset int) check.Origin {
	number := uint64(v.number) & ir.Mask(originVariableBits)
	where := number<<originOffsetBits | uint64(offset)&ir.Mask(originOffsetBits)
	return check.Origin(uint64(it.site())<<(originVariableBits+originOffsetBits) | where)
}

func (c *checker) declarationOf(origin check.Origin) *declaration {
	return c.variables[uint64(origin)>>originOffsetBits&ir.Mask(originVariableBits)]
}

// originAt is that of an undefined byte that is being read.
func (it *item) originAt(p *place, offset int) check.Origin {
	if origin := p.shadow.Origin(offset); origin != 0 {
		return origin
	}
	return it.newOrigin(p.declaration, offset-p.start)
}

func (it *item) shadow(fr *frame, s slot) []shadow {
	return it.shadows[fr.base+int(s.start) : fr.base+int(s.end)]
}

// firstUndefined gives the zero shadow if all are defined.
func firstUndefined(shadows []shadow) shadow {
	for _, s := range shadows {
		if s.undefined != 0 {
			return s
		}
	}
	return shadow{}
}

func undefinedBits(shadows []shadow) []uint64 {
	bits := make([]uint64, len(shadows))
	for i, s := range shadows {
		bits[i] = s.undefined
	}
	return bits
}

// wordMask has the bits that a word of a type can have.
func wordMask(t *ir.Type) uint64 {
	if t.IsAggregate() {
		return ir.Mask(64)
	}
	return ir.Mask(min(t.Scalar().Bits, 64))
}

// spoil makes all of a result undefined if the cause is at all, and otherwise defined.
func spoil(out []shadow, t *ir.Type, cause shadow) {
	if cause.undefined != 0 {
		cause.undefined = wordMask(t)
	}
	for i := range out {
		out[i] = cause
	}
}

func (it *item) requireDefined(shadows []shadow, use string) {
	if s := firstUndefined(shadows); s.undefined != 0 {
		it.reportUndefined(s.origin, use)
	}
}

func (it *item) reportUndefined(origin check.Origin, use string) {
	it.reportUndefinedAt(it.position(), origin, use)
}

func (it *item) reportUndefinedAt(pos diag.Pos, origin check.Origin, use string) {
	if it.isHelper() {
		return
	}
	c := it.checker
	site := uint32(origin >> (originVariableBits + originOffsetBits))
	v := c.declarationOf(origin)
	read := c.sites[site]
	if !c.isNew(check.Uninitialized, pos, read, v) {
		return
	}
	message := fmt.Sprintf("an uninitialized value %s: %s reads %s on line %d before anything is written to it",
		use, it.spell(), v.spellElement(int(uint64(origin)&ir.Mask(originOffsetBits))), read.Line)
	who := it.who()
	if len(c.touched) > 0 && c.touched[0].write {
		who = it.whoAt(&c.touched[0], c.touched[0].offset, true)
	}
	found := c.add(check.Uninitialized, who, pos, read, message, "")
	found.read, found.subject = site, v
}

// followsMemory reports whether follow or callChecked sees to the shadows of what v writes.
func followsMemory(v *ir.Value) bool {
	return v.Op == ir.OpStore || v.Op == ir.OpAtomicRMW || v.Op == ir.OpCmpXchg || v.IsIntrinsic(ir.MemCopy) ||
		v.IsIntrinsic(ir.MemMove)
}

// addressOperands lists those of v that say which memory it touches.
func addressOperands(v *ir.Value) []int {
	switch {
	case v.Op == ir.OpLoad || v.Op == ir.OpAtomicRMW || v.Op == ir.OpCmpXchg:
		return []int{0}
	case v.Op == ir.OpStore || v.IsIntrinsic(ir.BlockLoad) || v.IsIntrinsic(ir.BlockStore):
		return []int{1}
	case v.IsIntrinsic(ir.RawLoad) || v.IsIntrinsic(ir.RawStore):
		return []int{1}
	case v.IsIntrinsic(ir.MemCopy) || v.IsIntrinsic(ir.MemMove):
		return []int{0, 1, 2}
	case v.IsIntrinsic(ir.MemSet):
		return []int{0, 2}
	case v.IsIntrinsic(ir.ImageStore):
		return []int{2, 3, 4}
	}
	return nil
}

func (it *item) checkAddresses(fr *frame, v *ir.Value) {
	// A built-in may look an unwanted lane up in a table of its own.
	if fr.Library && v.Op == ir.OpLoad && v.Args[0].Type.Space == ir.ConstantSpace {
		return
	}
	for _, i := range addressOperands(v) {
		it.requireDefined(it.shadow(fr, fr.operands[v.ID][i]), "decides an address")
	}
}

// follow gives shadows to the result of an instruction that has run, and to the memory that it wrote.
func (it *item) follow(fr *frame, v *ir.Value) {
	out, touched := it.shadow(fr, fr.results[v.ID]), it.checker.touched
	operand := func(i int) []shadow { return it.shadow(fr, fr.operands[v.ID][i]) }
	switch {
	case it.state == atWave: // followWave has yet to read the operands
	case v.Op == ir.OpAlloca:
		address := it.slot(fr, fr.results[v.ID])
		start := int(address[0] &^ privateTag)
		it.privateShadow.Resize(len(it.stack))
		it.privateShadow.Forget(start, len(it.stack)-start)
		address[0] = it.declarePrivate(address[0], len(it.stack)-start, it.checker.variableOf(v, v.ElemType()))
	case v.Op == ir.OpLoad:
		it.loadShadow(&touched[0], v.Type, out)
	case v.Op == ir.OpStore:
		it.storeShadow(&touched[0], v.Args[0].Type, operand(0))
	case v.Op == ir.OpAtomicRMW || v.Op == ir.OpCmpXchg:
		it.updateShadow(&touched[0], v, out, operand(len(v.Args)-1))
	case len(touched) == 2 && followsMemory(v):
		it.copyShadow(&touched[0], &touched[1])
	case v.IsIntrinsic(ir.ImageStore):
		// The image may have only the first of the four components.
		it.requireDefined(operand(len(v.Args)-4), "is written to an image")
	case v.IsIntrinsic(ir.BlockStore) && len(touched) > 0 && touched[0].shadow == nil:
		it.checkStored(&touched[0], v.Args[3].Type, operand(3))
	case v.IsIntrinsic(ir.RawStore):
		it.checkStored(&touched[0], v.Args[2].Type, operand(2))
	case len(touched) > 0 || v.Op == ir.OpFreeze || v.Op == ir.OpIntrinsic && v.Intrinsic().IsExplicitSIMD():
		clear(out)
	default:
		it.propagate(fr, v, out)
		if v.Op == ir.OpExtractElement || v.Op == ir.OpInsertElement {
			it.checkComponent(fr, v)
		}
		if v.Op == ir.OpGetElementPtr {
			it.checkSubscripts(fr, v)
		}
	}
}

func (it *item) followPhis(fr *frame, from *ir.Block) {
	phis := fr.block.Phis()
	if len(phis) == 0 {
		return
	}
	pred, values := fr.block.PredIndex(from), make([]shadow, 0, 16)
	for _, phi := range phis {
		values = append(values, it.shadow(fr, fr.operands[phi.ID][pred])...)
	}
	for _, phi := range phis {
		values = values[copy(it.shadow(fr, fr.results[phi.ID]), values):]
	}
}

// moveVariable runs an access to a variable that is kept in the frame.
func (it *item) moveVariable(fr *frame, v *ir.Value) {
	home := fr.plan.homeOf(v)
	if v.Op == ir.OpStore {
		value := fr.operands[v.ID][0]
		copy(it.slot(fr, home.slot), it.slot(fr, value))
		stored := it.shadow(fr, home.slot)
		copy(stored, it.shadow(fr, value))
		it.noteStored(stored)
		// To write one lane, clang loads the whole vector and stores it back. That is no read of the others.
		for i := range stored {
			if home.t.IsVector() && stored[i].undefined != 0 && it.checker.declarationOf(stored[i].origin) == home.declaration {
				stored[i].origin = 0
			}
		}
		return
	}
	out := it.shadow(fr, fr.results[v.ID])
	copy(it.slot(fr, fr.results[v.ID]), it.slot(fr, home.slot))
	copy(out, it.shadow(fr, home.slot))
	for i := range out {
		if out[i].undefined != 0 && out[i].origin == 0 {
			out[i].origin = it.newOrigin(home.declaration, i*v.Type.Scalar().Size())
		}
	}
}

func (it *item) loadShadow(p *place, t *ir.Type, out []shadow) {
	clear(out)
	if p.shadow == nil {
		return
	}
	first := p.shadow.FirstUndefined(p.offset, len(p.data))
	if first < 0 {
		return
	}
	bits := make([]uint64, len(out))
	decode(t, p.shadow.Undefined[p.offset:], bits)
	for i := range out {
		if bits[i] == 0 {
			continue
		}
		at := first
		if size := t.Scalar().Size(); t.IsVector() && t.Elem.Bits == 8*size && size <= 8 {
			at = p.shadow.FirstUndefined(p.offset+i*size, size)
		}
		out[i] = shadow{bits[i], it.originAt(p, at)}
	}
}

func (it *item) storeShadow(p *place, t *ir.Type, value []shadow) {
	cause := firstUndefined(value)
	switch {
	case p.shadow == nil:
		it.checkStored(p, t, value)
	case cause.undefined == 0:
		clear(p.shadow.Undefined[p.offset:][:len(p.data)])
	default:
		it.noteStored(value)
		bytes := p.shadow.Undefined[p.offset:][:len(p.data)]
		encode(t, undefinedBits(value), bytes)
		for i, bits := range bytes {
			if lane := i * len(value) / len(bytes); t.IsVector() && value[lane].undefined != 0 {
				cause = value[lane]
			}
			if bits != 0 {
				p.shadow.SetOrigin(p.offset+i, cause.origin)
			}
		}
	}
}

// checkStored is for a value that has gone to global memory.
func (it *item) checkStored(p *place, t *ir.Type, value []shadow) {
	mask := wordMask(t)
	mayBePadding := !it.checker.AsWritten && slices.ContainsFunc(value, func(s shadow) bool { return s.undefined != mask })
	if p.object != nil && !mayBePadding && firstUndefined(value).undefined != 0 {
		it.requireDefined(value, it.spellStore(p, 0))
	}
}

func (it *item) spellStore(p *place, offset int) string {
	if it.memory.IsPrintfBuffer(p.block) {
		return "is printed"
	}
	return "is stored in " + p.spellElement(p.offset+offset)
}

// updateShadow is for an atomic that reads and writes.
func (it *item) updateShadow(p *place, v *ir.Value, out, operand []shadow) {
	t := v.Args[1].Type
	old := make([]shadow, len(operand))
	it.loadShadow(p, t, old)
	spoil(out, v.Type, firstUndefined(old))
	if v.Op == ir.OpAtomicRMW && ir.AtomicOp(v.Imm) == ir.AtomicXchg {
		clear(old)
	}
	// An and with 0 is one way to clear a counter.
	if v.Op == ir.OpAtomicRMW && ir.AtomicOp(v.Imm) == ir.AtomicAnd {
		old[0].undefined &= it.slot(it.top(), it.top().operands[v.ID][1])[0]
	}
	spoil(old, t, firstUndefined(slices.Concat(old, operand)))
	it.storeShadow(p, t, old)
}

func (it *item) copyShadow(to, from *place) {
	size := len(to.data)
	switch {
	case from.shadow == nil || from.shadow.FirstUndefined(from.offset, size) < 0:
		if to.shadow != nil {
			clear(to.shadow.Undefined[to.offset:][:size])
		}
	case to.shadow != nil:
		bits := slices.Clone(from.shadow.Undefined[from.offset:][:size])
		for i := range bits {
			if bits[i] != 0 {
				to.shadow.SetOrigin(to.offset+i, it.originAt(from, from.offset+i))
			}
		}
		copy(to.shadow.Undefined[to.offset:], bits)
	case to.object != nil:
		bits := from.shadow.Undefined[from.offset:][:size]
		hasTypes := it.checker.AsWritten && from.t != nil
		for i := range bits {
			if bits[i] != 0 && hasTypes && !mayBePadding(from.t, from.offset-from.start+i) {
				it.reportUndefined(it.originAt(from, from.offset+i), it.spellStore(to, i))
				return
			}
		}
	}
}

// mayBePadding reports whether a byte of a type need not hold a value. Clang spells some padding as an array of bytes
// in a struct, and a union as its largest member.
func mayBePadding(t *ir.Type, offset int) bool {
	for t.IsAggregate() {
		if t.Size() == 0 || strings.HasPrefix(t.Name, "union.") {
			return true
		}
		if t.Kind == ir.ArrayKind {
			t, offset = t.Elem, offset%max(t.Elem.Size(), 1)
			continue
		}
		field := len(t.Fields) - 1
		for field > 0 && t.Offset(field) > offset {
			field--
		}
		t, offset = t.Fields[field], offset-t.Offset(field)
		if offset >= t.Size() || t.Kind == ir.ArrayKind && t.Elem == ir.I8 {
			return true
		}
	}
	return offset >= t.StoreSize()
}

// propagate is for an instruction whose result depends only on its operands.
func (it *item) propagate(fr *frame, v *ir.Value, out []shadow) {
	var cause shadow
	for _, s := range fr.operands[v.ID] {
		if cause.undefined == 0 {
			cause = firstUndefined(it.shadow(fr, s))
		}
	}
	if cause.undefined == 0 || len(out) == 0 {
		clear(out)
		return
	}
	_, args := it.operands(fr, v)
	shadows := make([][]shadow, len(args))
	for i, s := range fr.operands[v.ID] {
		shadows[i] = it.shadow(fr, s)
	}
	isLaneWise := !v.Type.IsAggregate() && len(out) == v.Type.Lanes() &&
		(v.Op != ir.OpIntrinsic || v.Intrinsic().Info().Elementwise) &&
		!slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return words(arg.Type) != arg.Type.Lanes() })
	switch {
	case v.Op == ir.OpSelect && len(args[0]) == 1 && shadows[0][0].undefined == 0:
		copy(out, shadows[2-args[0][0]])
	case v.Op >= ir.OpExtractElement && v.Op <= ir.OpInsertValue:
		rearrangeShadows(v, out, args, shadows)
	case v.Op == ir.OpBitcast:
		bits := make([]uint64, len(out))
		compute(ir.FloatMode{}, v, bits, [][]uint64{undefinedBits(shadows[0])})
		for i := range out {
			out[i] = shadow{bits[i], cause.origin}
		}
	case isLaneWise:
		for lane := range out {
			out[lane] = laneShadow(v, lane, args, shadows)
		}
	default:
		spoil(out, v.Type, cause)
	}
}

// rearrangeShadows moves shadows as the instruction moves their words.
func rearrangeShadows(v *ir.Value, out []shadow, args [][]uint64, shadows [][]shadow) {
	moved := len(args)
	if v.Op == ir.OpExtractElement || v.Op == ir.OpInsertElement {
		moved--
		if index := firstUndefined(shadows[moved]); index.undefined != 0 {
			spoil(out, v.Type, index)
			return
		}
	}
	// Each word is replaced by its number among all the operands', from 1.
	numbered, all := slices.Clone(args), []shadow{{}}
	for i := range moved {
		numbered[i] = make([]uint64, len(args[i]))
		for word := range numbered[i] {
			numbered[i][word] = uint64(len(all) + word)
		}
		all = append(all, shadows[i]...)
	}
	sources := make([]uint64, len(out))
	rearrange(v, sources, numbered)
	for i, source := range sources {
		out[i] = all[source]
	}
}

// laneShadow is that of one element of a result.
func laneShadow(v *ir.Value, lane int, args [][]uint64, shadows [][]shadow) shadow {
	operand := func(i int) (uint64, shadow) {
		at := min(lane, len(args[i])-1)
		return args[i][at], shadows[i][at]
	}
	var result shadow
	for i := range args {
		if _, s := operand(i); result.undefined == 0 {
			result = s
		}
	}
	if result.undefined == 0 {
		return shadow{}
	}
	x, left := operand(0)
	y, right := operand(min(1, len(args)-1))
	a, b, width := left.undefined, right.undefined, v.Args[0].Type.Scalar().Bits
	switch {
	case v.Op == ir.OpSelect && a == 0:
		_, result = operand(2 - int(x))
	case v.Op == ir.OpAnd:
		result.undefined = a&b | a&y | b&x
	case v.Op == ir.OpOr:
		result.undefined = a&b | a&^y | b&^x
	case v.Op == ir.OpXor:
		result.undefined = a | b
	case v.Op == ir.OpMul && (a|x == 0 || b|y == 0):
		result.undefined = 0
	case v.Op == ir.OpAdd || v.Op == ir.OpSub || v.Op == ir.OpMul:
		result.undefined = a | b | -(a | b) // a carry only goes up
	case (v.Op == ir.OpShl || v.Op == ir.OpLShr || v.Op == ir.OpAShr) && b == 0:
		result.undefined = binaryWord(v.Op, a, y, width)
	case v.Op == ir.OpTrunc || v.Op == ir.OpZExt:
	case v.Op == ir.OpSExt:
		result.undefined = uint64(ir.SignExtend(a, width))
	case v.Op == ir.OpICmp && (v.Pred == ir.EQ || v.Pred == ir.NE) && (x^y)&^(a|b) != 0:
		result.undefined = 0 // they differ in a bit that is defined
	default:
		result.undefined = ir.Mask(64)
	}
	result.undefined &= wordMask(v.Type)
	return result
}

// followWave gives shadows to the results of a wave intrinsic. A matrix product counts as defined.
func followWave(items []*item, v *ir.Value) {
	simd := items[0].simd
	byLane, operands := make([]*item, simd), make([][][]uint64, simd)
	for _, it := range items {
		byLane[it.lane] = it
		_, operands[it.lane] = it.operands(it.top(), v)
	}
	operand := func(it *item, i int) []shadow {
		if it == nil {
			return nil
		}
		return it.shadow(it.top(), it.top().operands[v.ID][i])
	}
	for _, it := range items {
		out, args := it.shadow(it.top(), it.top().results[v.ID]), operands[it.lane]
		clear(out)
		switch {
		case needsQuad(v):
			for i := range v.Args {
				if s := firstUndefined(operand(it, i)); s.undefined != 0 {
					spoil(out, v.Type, s)
				}
			}
		case v.IsIntrinsic(ir.WaveShuffle):
			copy(out, operand(byLane[args[1][0]%uint64(simd)], 0))
		case v.IsIntrinsic(ir.ShuffleDown):
			at := (it.lane + int(args[2][0])) % (2 * simd)
			copy(out, operand(byLane[at%simd], at/simd))
		case v.IsIntrinsic(ir.WaveAll) || v.IsIntrinsic(ir.WavePrefix) || v.IsIntrinsic(ir.WaveClustered):
			eachCombined(v, operands, it.lane, func(other int) {
				for i, s := range operand(byLane[other], 0) {
					if s.undefined != 0 {
						spoil(out[i:i+1], v.Type, s)
					}
				}
			})
		}
	}
}
