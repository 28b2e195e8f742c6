package interp

import (
	"math/big"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// eachWord visits the words of a scalar or a vector with where their bits lie in memory.
func eachWord(t *ir.Type, visit func(word, firstBit, bits int)) {
	width, word := t.Scalar().Bits, 0
	for lane := range t.Lanes() {
		for done := 0; done < width; done += 64 {
			visit(word, lane*width+done, min(64, width-done))
			word++
		}
	}
}

// encode stores a value. Padding between members keeps what it held.
func encode(t *ir.Type, value []uint64, data []byte) {
	if t.IsAggregate() {
		for i := range members(t) {
			encode(t.Member(i), value, data[t.Offset(i):])
			value = value[words(t.Member(i)):]
		}
		return
	}
	clear(data[:t.StoreSize()])
	eachWord(t, func(word, first, bits int) {
		x := value[word] & ir.Mask(bits)
		for done := 0; done < bits; {
			at := first + done
			data[at/8] |= byte(x >> done << (at % 8))
			done += 8 - at%8
		}
	})
}

func decode(t *ir.Type, data []byte, value []uint64) {
	if t.IsAggregate() {
		for i := range members(t) {
			decode(t.Member(i), data[t.Offset(i):], value)
			value = value[words(t.Member(i)):]
		}
		return
	}
	eachWord(t, func(word, first, bits int) {
		var x uint64
		for done := 0; done < bits; {
			at := first + done
			x |= uint64(data[at/8]>>(at%8)) << done
			done += 8 - at%8
		}
		value[word] = x & ir.Mask(bits)
	})
}

// toBig reads an integer of any width.
func toBig(value []uint64, bits int, signed bool) *big.Int {
	n := new(big.Int)
	for i := len(value) - 1; i >= 0; i-- {
		n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(value[i]))
	}
	if signed && n.Bit(bits-1) != 0 {
		n.Sub(n, powerOfTwo(bits))
	}
	return n
}

// fromBig writes n, wrapped to a width.
func fromBig(n *big.Int, bits int, value []uint64) {
	rest, word := new(big.Int).Mod(n, powerOfTwo(bits)), new(big.Int).SetUint64(ir.Mask(64))
	for i := range value {
		value[i] = new(big.Int).And(rest, word).Uint64()
		rest.Rsh(rest, 64)
	}
}

func powerOfTwo(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

// clamp brings n into the range of an integer type.
func clamp(n *big.Int, bits int, signed bool) *big.Int {
	least, limit := new(big.Int), powerOfTwo(bits)
	if signed {
		limit = powerOfTwo(bits - 1)
		least.Neg(limit)
	}
	switch {
	case n.Cmp(least) < 0:
		return least
	case n.Cmp(limit) >= 0:
		return limit.Sub(limit, big.NewInt(1))
	}
	return n
}
