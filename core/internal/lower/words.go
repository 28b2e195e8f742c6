package lower

import "github.com/genplay-dev/genplay/core/internal/ir"

// wordsIn counts the 32-bit words that hold values of these types, each scalar in words of its own.
func wordsIn(types ...*ir.Type) (words int) {
	for _, t := range types {
		switch {
		case t.Kind == ir.StructKind:
			words += wordsIn(t.Fields...)
		case isComposite(t):
			words += t.Len * wordsIn(t.Elem)
		default:
			words += (t.Bits + 31) / 32
		}
	}
	return words
}

// appendWords cuts x into words.
func appendWords(b *ir.Builder, words []*ir.Value, x *ir.Value) []*ir.Value {
	switch {
	case wordsIn(x.Type) == 0:
		return words
	case isComposite(x.Type):
		for i := range x.Type.Members() {
			words = appendWords(b, words, b.Extract(x, i))
		}
		return words
	case x.Type.IsPointer():
		x = b.Cast(ir.OpPtrToInt, x, ir.I64)
	default:
		x = b.Cast(ir.OpBitcast, x, ir.IntType(x.Type.Bits))
	}
	words = append(words, b.Resize(ir.OpZExt, x, ir.I32))
	for shift := 32; shift < x.Type.Bits; shift += 32 {
		words = append(words, b.Resize(ir.OpZExt, b.BinaryInt(ir.OpLShr, x, int64(shift)), ir.I32))
	}
	return words
}

// takeWords is the inverse of appendWords. It removes from the front of words those that it uses.
func takeWords(b *ir.Builder, words *[]*ir.Value, t *ir.Type) *ir.Value {
	switch {
	case wordsIn(t) == 0:
		return ir.Undef(t)
	case isComposite(t):
		members := make([]*ir.Value, t.Members())
		for i := range members {
			members[i] = takeWords(b, words, t.Member(i))
		}
		return b.Compose(t, members...)
	}
	own, integer := (*words)[:wordsIn(t)], ir.IntType(t.Bits)
	*words = (*words)[len(own):]
	x := b.Resize(ir.OpZExt, own[0], integer)
	for i := 1; i < len(own); i++ {
		x = b.Binary(ir.OpOr, x, b.BinaryInt(ir.OpShl, b.Resize(ir.OpZExt, own[i], integer), int64(32*i)))
	}
	if t.IsPointer() {
		return b.Cast(ir.OpIntToPtr, x, t)
	}
	return b.Cast(ir.OpBitcast, x, t)
}
