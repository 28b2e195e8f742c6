package interp

import (
	byteorder "encoding/binary"
	"math"

	"github.com/genplay-dev/genplay/core/internal/check"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

type quickOp uint8

const (
	slowStep quickOp = iota
	quickCopy
	quickAdd
	quickMul
	quickInteger
	quickCompare
	quickChoose
	quickQuery
	quickSExt
	quickTrunc
	quickSelect
	quickFAdd
	quickFSub
	quickFMul
	quickFMA
	quickFCmp
	quickAddress
	quickLoad
	quickStore
	quickBranch
)

// quickStep is an instruction whose result and operands are each one word of the frame.
type quickStep struct {
	op        quickOp
	irOp      ir.Op
	pred      ir.Pred
	intrinsic ir.Intrinsic
	// width is the bits of the operand that has a sign, or the bytes of an access.
	width        uint8
	out, a, b, c int32
	site         uint32
	// mask has the bits of the result. signBit is set for a signed comparison.
	mask, signBit uint64
	// An address is a + b*scale + offset, where b must be below limit. For an access, offset is the pointer's tag.
	scale, offset, limit uint64
}

// holds compares two integers. With their sign bits flipped, signed ones are in the order of unsigned ones.
func (q *quickStep) holds(x, y uint64) bool {
	x, y = x^q.signBit, y^q.signBit
	outcome := ir.IfEqual
	if x < y {
		outcome = ir.IfLess
	} else if x > y {
		outcome = ir.IfGreater
	}
	return q.pred&outcome != 0
}

func float32Of(word uint64) float32 { return math.Float32frombits(uint32(word)) }

func wordOf(x float32) uint64 { return uint64(math.Float32bits(x)) }

// runQuickly runs instructions up to one that needs stepChecked: it is not decoded, has an undefined operand, or is a bug.
func (it *item) runQuickly() {
	fr := it.top()
	words := it.words[fr.base:]
	shadows := it.shadows[fr.base:][:len(words)]
	code, index := fr.plan.code[fr.block.ID], fr.index
run:
	for {
		q := &code[index]
		if shadows[q.a].undefined|shadows[q.b].undefined|shadows[q.c].undefined != 0 {
			break
		}
		x, y := words[q.a], words[q.b]
		switch q.op {
		case slowStep:
			break run
		case quickCopy:
		case quickAdd:
			x = (x + y) & q.mask
		case quickMul:
			x = x * y & q.mask
		case quickInteger:
			x = binaryWord(q.irOp, x, y, int(q.width)) & q.mask
		case quickCompare:
			x = bit(q.holds(x, y))
		case quickChoose:
			if !q.holds(x, y) {
				x = y
			}
		case quickQuery:
			x = it.query(q.intrinsic, x)
		case quickSExt:
			x = uint64(ir.SignExtend(x, int(q.width))) & q.mask
		case quickTrunc:
			x &= q.mask
		case quickSelect:
			if x == 0 {
				y = words[q.c]
			}
			x = y
		case quickFAdd:
			x = wordOf(float32Of(x) + float32Of(y))
		case quickFSub:
			x = wordOf(float32Of(x) - float32Of(y))
		case quickFMul:
			x = wordOf(float32Of(x) * float32Of(y))
		case quickFMA:
			// The product is exact. The sum is rounded twice, which matters only if it comes to lie halfway.
			sum := float64(float32Of(x))*float64(float32Of(y)) + float64(float32Of(words[q.c]))
			const droppedBits = 29
			if math.Float64bits(sum)&ir.Mask(droppedBits) == 1<<(droppedBits-1) {
				break run
			}
			x = wordOf(float32(sum))
		case quickFCmp:
			x = bit(q.pred&orderFloats(float64(float32Of(x)), float64(float32Of(y))) != 0)
		case quickAddress:
			element := uint64(ir.SignExtend(y, int(q.width)))
			if element >= q.limit {
				break run
			}
			x += element*q.scale + q.offset
		case quickLoad:
			loaded, done := it.loadQuickly(q, x)
			if !done {
				break run
			}
			x = loaded
		case quickStore:
			if done := it.storeQuickly(q, y, x); !done {
				break run
			}
			index++
			continue
		case quickBranch:
			if it.steps > it.stepLimit {
				break run
			}
			it.steps += int64(index + 1 - fr.index)
			// A branch without a condition has one successor, and reads the word that is 0.
			fr.block, fr.index = fr.block.Succs[len(fr.block.Succs)-1-int(x)], 0
			code, index = fr.plan.code[fr.block.ID], 0
			continue
		}
		words[q.out], shadows[q.out].undefined = x, 0
		index++
	}
	it.steps += int64(index - fr.index)
	fr.index = index
}

func (it *item) loadQuickly(q *quickStep, address uint64) (value uint64, done bool) {
	var p place
	inside := it.locate(&p, address|q.offset, int(q.width))
	if !inside || p.shadow != nil && p.shadow.FirstUndefined(p.offset, len(p.data)) >= 0 {
		return 0, false
	}
	it.observe(&p, check.Read, q.site)
	if len(p.data) == 4 {
		return uint64(byteorder.LittleEndian.Uint32(p.data)), true
	}
	for i, b := range p.data {
		value |= uint64(b) << (8 * i)
	}
	return value, true
}

func (it *item) storeQuickly(q *quickStep, address, value uint64) (done bool) {
	var p place
	if inside := it.locate(&p, address|q.offset, int(q.width)); !inside || p.block != nil && it.isHelper() {
		return false
	}
	c := it.checker
	c.saved = append(c.saved[:0], p.data...)
	p.before = c.saved
	for i := range p.data {
		p.data[i] = byte(value >> (8 * i))
	}
	if p.shadow != nil {
		clear(p.shadow.Undefined[p.offset:][:len(p.data)])
	}
	it.observe(&p, check.Write, q.site)
	return true
}
