package sim

import (
	"math"
	"math/bits"

	"github.com/genplay-dev/genplay/core/internal/gen"
)

// Most instructions are plain 32-bit arithmetic on defined values. Those run here, in narrower
// lanes and with no conversions. Whatever is unusual at run time goes back to [thread.alu].

type dwordLanes [maxChannels]uint32

// The fast path rounds to nearest. Graphics shaders flush denormals, so for them it must meet none.
const keepsDenormals, roundingBits = 1 << 7, 3 << 4

const signBit = 1 << 31

// hasFastPath reports whether [thread.fastALU] can run an instruction.
func hasFastPath(o *op) bool {
	if o.isDynamic || o.dst.size != 4 || o.dst.stride != 4 || o.dst.offsets != nil || o.acc.size != 0 ||
		o.Cond != gen.CondNone || o.Options.Has(gen.Saturate) {
		return false
	}
	for _, x := range o.src {
		if x.size > 4 || x.Type.IsFloat() != o.dst.Type.IsFloat() || x.Type.IsFloat() && x.Type != gen.F ||
			x.Mod&gen.Abs != 0 || x.Mod != 0 && o.Op == gen.Asr {
			return false
		}
	}
	switch o.Op {
	case gen.Mov:
		return !o.isFloat
	case gen.Add, gen.Mul, gen.Mad:
		return true
	case gen.And, gen.Or, gen.Xor, gen.Shl, gen.Shr:
		return !o.isFloat
	}
	return o.Op == gen.Asr && isSignedInteger(o.src[0].Type)
}

func prepareFastPath(o *op) {
	o.execute = (*thread).fastALU
	for s := range o.src {
		if x := &o.src[s]; x.constant != nil {
			x.dwords = new(dwordLanes)
			for i, value := range x.constant {
				x.dwords[i] = uint32(value)
			}
		}
	}
}

func (t *thread) fastALU(o *op, mask, unknown uint32) {
	mode := le.Uint32(t.regs[atControl:])
	usual, flushes := unknown == 0 && (!o.isFloat || mode&roundingBits == 0), o.isFloat && mode&keepsDenormals == 0
	v := &t.work.dwords
	for s := range o.src {
		x := &o.src[s]
		usual = usual && (x.constant != nil || !x.mayBeUndefined(&t.undefined, mask))
		t.gatherDwords(o, x, v[s][:o.n])
		usual = usual && (!flushes || !hasDenormal(v[s][:o.n]))
	}
	a := v[0][:o.n]
	if o.isFloat {
		floatDwords(o.Op, a, v[1][:o.n], v[2][:o.n])
	} else {
		integerDwords(o.Op, a, v[1][:o.n], v[2][:o.n])
	}
	if !usual || flushes && hasDenormal(a) {
		t.alu(o, mask, unknown)
		return
	}

	if mask == o.all {
		t.define(o.dst.start, 4*o.n)
		to := (*[4 * maxChannels]byte)(t.regs[o.dst.start:])
		for i, value := range a {
			le.PutUint32(to[4*(i&(maxChannels-1)):], value)
		}
		return
	}
	for ; mask != 0; mask &= mask - 1 {
		i := bits.TrailingZeros32(mask)
		at := (o.dst.start + 4*i) & fileMask
		le.PutUint32(t.regs[at:at+4], a[i])
		le.PutUint32(t.undefined[at:at+4], 0)
	}
}

func hasDenormal(floats []uint32) bool {
	const leastNormal = 1 << 23
	for _, x := range floats {
		if x&^signBit-1 < leastNormal-1 {
			return true
		}
	}
	return false
}

func (t *thread) gatherDwords(o *op, x *operand, into []uint32) {
	switch at, stride := x.start, x.stride; {
	case x.constant != nil:
		copy(into, x.dwords[:])
	case x.size == 4 && x.offsets == nil:
		f := &t.regs
		for i := range into {
			into[i] = uint32(f.load(at))
			at += stride
		}
	default:
		wide := t.work.out[:len(into)]
		x.gather(&t.regs, wide)
		for i := range into {
			into[i] = uint32(wide[i])
		}
	}
	if x.Mod == 0 {
		return
	}
	flip, add := uint32(math.MaxUint32), uint32(1)
	if o.isFloat {
		flip, add = signBit, 0
	} else if o.Op.IsLogic() {
		add = 0
	}
	for i := range into {
		into[i] = into[i] ^ flip + add
	}
}

// integerDwords leaves its result in a.
func integerDwords(operation gen.Op, a, b, c []uint32) {
	b, c = b[:len(a)], c[:len(a)]
	switch operation {
	case gen.Add:
		for i := range a {
			a[i] += b[i]
		}
	case gen.Mul:
		for i := range a {
			a[i] *= b[i]
		}
	case gen.Mad:
		for i := range a {
			a[i] += b[i] * c[i]
		}
	case gen.And:
		for i := range a {
			a[i] &= b[i]
		}
	case gen.Or:
		for i := range a {
			a[i] |= b[i]
		}
	case gen.Xor:
		for i := range a {
			a[i] ^= b[i]
		}
	case gen.Shl:
		for i := range a {
			a[i] <<= b[i] & 31
		}
	case gen.Shr:
		for i := range a {
			a[i] >>= b[i] & 31
		}
	case gen.Asr:
		for i := range a {
			a[i] = uint32(int32(a[i]) >> (b[i] & 31))
		}
	}
}

// floatDwords leaves its result in a.
func floatDwords(operation gen.Op, a, b, c []uint32) {
	b, c = b[:len(a)], c[:len(a)]
	f := math.Float32frombits
	switch operation {
	case gen.Add:
		for i := range a {
			a[i] = canonical(f(a[i]) + f(b[i]))
		}
	case gen.Mul:
		for i := range a {
			a[i] = canonical(f(a[i]) * f(b[i]))
		}
	case gen.Mad:
		for i := range a {
			product := float64(float64(f(b[i])) * float64(f(c[i])))
			sum := product + float64(f(a[i]))
			// Rounding twice can differ from rounding once only if the first lands on a tie, and
			// then the bits below a float's guard bit are all zero.
			if math.Float64bits(sum)&(1<<28-1) == 0 {
				if _, excess := twoSum(product, float64(f(a[i]))); excess != 0 {
					sum = floatMode(0).settle(sum, excess, gen.F)
				}
			}
			a[i] = canonical(float32(sum))
		}
	}
}

// canonical gives the bits of x, and the same ones for every NaN.
func canonical(x float32) uint32 {
	bits := math.Float32bits(x)
	if bits&^signBit > 0x7F800000 {
		return 0x7FC00000
	}
	return bits
}

// fastDwords moves the lanes of a scattered message for as long as nothing about them is undefined,
// misaligned or out of bounds. It returns the lanes that are left.
func (t *thread) fastDwords(o *op, p payload, mask uint32) uint32 {
	r, l := &o.request, &o.layout
	size := int64(4 * bits.Len64(l.present))
	var a area
	var base uint64
	for ; mask != 0; mask &= mask - 1 {
		lane := bits.TrailingZeros32(mask)
		address, undefined := uint64(le.Uint32(p.data[4*lane:])), uint64(le.Uint32(p.undefined[4*lane:]))
		if r.A64 {
			address, undefined = le.Uint64(p.data[8*lane:]), le.Uint64(p.undefined[8*lane:])
		}
		address = withOffset(r, address)
		if undefined != 0 || address%4 != 0 {
			return mask
		}
		// Lanes nearly always share an area.
		offset := int64(address - base)
		if a.Block == nil || offset < 0 || offset > int64(len(a.Data))-size {
			a, offset = t.find(r, address)
			if a.Block == nil || offset < 0 || offset > int64(len(a.Data))-size || r.Write && a.ReadOnly {
				return mask
			}
			base = address - uint64(offset)
		}
		if t.events != nil {
			t.events.serveLane(lane)
			t.events.beginAccess(a.Block, int(offset), int(size))
		}
		if !r.Write {
			t.loadDwords(l, &a, int(offset), o.dst.start+4*lane)
			continue
		}
		for at, rest := l.data+4*lane, l.present; rest != 0; at, rest = at+l.component, rest&(rest-1) {
			where, shadow := offset+int64(4*bits.TrailingZeros64(rest)), le.Uint32(p.undefined[at:])
			if a.undefined != nil {
				le.PutUint32(a.undefined[where:], shadow)
			} else if shadow != 0 {
				t.events.abandonAccess()
				return mask
			}
			le.PutUint32(a.Data[where:], le.Uint32(p.data[at:]))
		}
	}
	return 0
}

// loadDwords reads one lane's, from an offset in an area to one in the registers.
func (t *thread) loadDwords(l *layout, a *area, offset, at int) {
	data, undefined, pitch := a.Data, a.undefined, l.component
	for rest := l.present; rest != 0; at, rest = at+pitch, rest&(rest-1) {
		from, to := offset+4*bits.TrailingZeros64(rest), at&fileMask
		var shadow uint32
		if undefined != nil {
			shadow = le.Uint32(undefined[from : from+4 : from+4])
		}
		le.PutUint32(t.regs[to:to+4], le.Uint32(data[from:from+4:from+4]))
		le.PutUint32(t.undefined[to:to+4], shadow)
	}
}
