package lower

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// FormByteDots finds the sums that hold the four products of two dwords' bytes, and makes a dp4a of each such four.
// The terms may come in any order, since integer sums wrap.
//
// Runs after lower-memory, which has made one dword of neighbouring bytes, and before promote-int8.
func FormByteDots(f *ir.Func, t *target.Target) (changed bool) {
	if !t.HasByteDot || !multipliesBytes(f) {
		return false
	}
	users := f.Users()
	// isInner marks a sum that is only a part of another. What the pass itself has built is no such part.
	known := f.NumValues()
	isInner := func(v *ir.Value) bool {
		if v.Op != ir.OpAdd || v.IsConstant() || int(v.ID) >= known || len(users.Of(v)) != 1 {
			return false
		}
		return users.Of(v)[0].Op == ir.OpAdd && users.Of(v)[0].Block == v.Block
	}
	return f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if v.Op != ir.OpAdd || v.Type != ir.I32 || isInner(v) {
			return v
		}
		var terms []*ir.Value
		for work := slices.Clone(v.Args); len(work) > 0; {
			next := work[len(work)-1]
			work = work[:len(work)-1]
			if isInner(next) {
				work = append(work, next.Args...)
			} else {
				terms = append(terms, next)
			}
		}
		slices.SortStableFunc(terms, func(x, y *ir.Value) int { return int(x.ID - y.ID) })
		return sumWithDots(b, v, terms)
	})
}

func multipliesBytes(f *ir.Func) bool {
	for v := range f.Instructions {
		if _, _, ok := byteProductOf(v); ok {
			return true
		}
	}
	return false
}

// byteSource is a dword whose bytes are read as signed or not.
type byteSource struct {
	dword  *ir.Value
	signed bool
}

// byteDot is two dwords, whose bytes are multiplied in pairs.
type byteDot [2]byteSource

func (d byteDot) flags() (flags ir.DotFlags) {
	if d[0].signed {
		flags |= ir.DotSignedSum | ir.DotSignedLeft
	}
	if d[1].signed {
		flags |= ir.DotSignedSum | ir.DotSignedRight
	}
	return flags
}

// sumWithDots adds up the terms of sum, or gives sum itself if no four make a dot product.
func sumWithDots(b *ir.Builder, sum *ir.Value, terms []*ir.Value) *ir.Value {
	// found has, for each byte of each dot product, one more than the index of its term.
	found := map[byteDot][4]int{}
	var dots []byteDot
	for i, term := range terms {
		dot, place, ok := byteProductOf(term)
		if !ok {
			continue
		}
		indexes := found[dot]
		indexes[place] = i + 1
		found[dot] = indexes
		if !slices.Contains(indexes[:], 0) {
			dots = append(dots, dot)
			delete(found, dot)
			for _, index := range indexes {
				terms[index-1] = nil
			}
		}
	}
	if len(dots) == 0 {
		return sum
	}
	total := ir.Zero(ir.I32)
	for _, term := range terms {
		if term != nil {
			total = folder{b}.binary(ir.OpAdd, total, term)
		}
	}
	for _, dot := range dots {
		total = b.Intrinsic(ir.DotOfBytes, ir.I32, total, dot[0].dword, dot[1].dword, ir.ConstInt(ir.I32, int64(dot.flags())))
	}
	return total
}

// byteProductOf matches the product of two bytes that have the same place in their dwords.
func byteProductOf(v *ir.Value) (dot byteDot, place int, ok bool) {
	if v.Op != ir.OpMul || v.Type != ir.I32 || v.IsConstant() {
		return dot, 0, false
	}
	x, place := byteOf(v.Args[0])
	y, otherPlace := byteOf(v.Args[1])
	if x.dword == nil || y.dword == nil || place != otherPlace {
		return dot, 0, false
	}
	if y.dword.ID < x.dword.ID || y.dword == x.dword && y.signed {
		x, y = y, x
	}
	return byteDot{x, y}, place, true
}

// byteOf matches one byte of a dword, extended to 32 bits. The source is empty if v is none.
func byteOf(v *ir.Value) (source byteSource, place int) {
	const topByte = 24
	isShift := v.Op == ir.OpLShr || v.Op == ir.OpAShr
	switch {
	case v.IsConstant():
	case (v.Op == ir.OpSExt || v.Op == ir.OpZExt) && v.Args[0].Op == ir.OpTrunc && v.Args[0].Type == ir.I8:
		return lowByteOf(v.Args[0].Args[0], v.Op == ir.OpSExt)
	case v.Op == ir.OpAnd && v.Args[1].IsInt(0xFF):
		return lowByteOf(v.Args[0], false)
	case isShift && v.Args[1].IsInt(topByte):
		x, up := v.Args[0], 0
		if x.Op == ir.OpShl && isWholeBytes(x.Args[1]) {
			x, up = x.Args[0], int(x.Args[1].Imm)
		}
		return byteSource{x, v.Op == ir.OpAShr}, (topByte - up) / 8
	}
	return byteSource{}, 0
}

// lowByteOf finds where the low byte of x comes from.
func lowByteOf(x *ir.Value, signed bool) (source byteSource, place int) {
	if x.Type != ir.I32 {
		return byteSource{}, 0
	}
	if (x.Op == ir.OpLShr || x.Op == ir.OpAShr) && isWholeBytes(x.Args[1]) {
		return byteSource{x.Args[0], signed}, int(x.Args[1].Imm / 8)
	}
	return byteSource{x, signed}, 0
}

func isWholeBytes(count *ir.Value) bool {
	return count.Op == ir.OpConst && count.Imm%8 == 0 && count.Imm < 32
}
