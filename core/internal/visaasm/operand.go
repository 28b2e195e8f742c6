package visaasm

import (
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// region is that of o for n channels, with a plain stride if that will do.
func region(o visa.TextOperand, n int) gen.Region {
	if int(o.Region.W) > n {
		diag.Fail(o.Pos, "the region's width of %d is more than the execution size of %d", o.Region.W, n)
	}
	if stride, uniform := o.Region.Stride(n); uniform {
		return gen.Region{V: uint8(stride), W: 1}
	}
	return o.Region
}

// direct finds n channels of a general variable. A bare name stands for its elements from the
// first on, or for its only one in every channel.
func (r *reader) direct(o visa.TextOperand, n int) visa.Operand {
	v := r.lookup(o.Name, o.Pos, general)
	if o.Form != visa.Direct {
		diag.Fail(o.Pos, "expected a region, such as %s(0,0)<1;1,0> or as a destination %[1]s(0,0)<1>", o.Name)
	}
	if !o.HasRegion {
		o.Region = gen.Region{V: uint8(min(v.elements-1, 1)), W: 1}
	}
	found, size := v.first, v.first.Type.Size()
	first := o.Row*r.t.GRFBytes/size + o.Column
	found.Region, found.Mod = region(o, n), o.Mod
	if last := first + found.Region.Index(n-1); last >= v.elements {
		diag.Errorf(o.Pos, "this operand reaches element %d of %s, which has %d", last, o.Name, v.elements).
			WithNote("a row is %d bytes on %s", r.t.GRFBytes, r.t.Name).Raise()
	}
	if found.File != gen.Null {
		found.Offset += int32(first * size)
	}
	return found
}

// source finds an operand for n channels, and first fetches it if it is not in a plain place.
func (r *reader) source(o visa.TextOperand, n int) visa.Operand {
	switch {
	case o.Form == visa.Count:
		diag.Errorf(o.Pos, "%d needs a type", o.Bits).WithNote("write it as in 7:d or 1.5:f").Raise()
	case o.Form == visa.Indirect:
		return r.fetch(o, n)
	case o.Name == "" && o.Type.IsVector():
		return r.unpack(o, n)
	case o.Name == "":
		return visa.Imm(o.Type, o.Bits)
	case r.is(o, predicate) && n == 1:
		return r.predicateValue(r.names[o.Name])
	}
	found := r.direct(o, n)
	if found.File == gen.Null {
		diag.Fail(o.Pos, "%s cannot be read", o.Name)
	}
	if r.s.NoMask || found.Region.W > 1 || found.IsScalar() {
		r.crossed[found.Var] = true
	}
	return found
}

// unpack spreads a vector immediate over a variable.
func (r *reader) unpack(o visa.TextOperand, n int) visa.Operand {
	t, lanes := gen.IntType(2, o.Type.IsSigned()), 8
	if o.Type == gen.VF {
		t, lanes = gen.F, 4
	}
	if n > lanes {
		diag.Fail(o.Pos, "an immediate of the type %s has %d elements, not %d", o.Type, lanes, n)
	}
	unpacked := r.k.NewLanes("", t, lanes)
	move := r.unmasked(lanes, gen.Mov, unpacked, visa.Imm(o.Type, uint64(uint32(o.Bits))))
	move.Conformed = true
	r.append(move)
	return unpacked.WithStride(min(n-1, 1))
}

func (r *reader) destination(o visa.TextOperand) visa.Operand {
	const widestStride = 8
	n := r.s.ExecSize
	if o.Mod != 0 || o.HasRegion && (o.Region.W != 1 || o.Region.H != 0 || o.Region.V > widestStride || o.Region.V == 0) {
		diag.Fail(o.Pos, "a destination has no modifier, and a stride of <1>, <2>, <4> or <8>")
	}
	if o.Form == visa.Indirect {
		dst := r.indirect(o, n, 1)
		r.address = r.names[o.Name].first.WithStride(1).From(o.Column).WithStride(0)
		return dst
	}
	if !o.HasRegion {
		o.HasRegion, o.Region = true, gen.Region{V: 1, W: 1}
	}
	r.writable(o, general)
	return r.direct(o, n)
}

func (r *reader) writable(o visa.TextOperand, k kind) *variable {
	v := r.lookup(o.Name, o.Pos, k)
	if v.readOnly {
		diag.Fail(o.Pos, "%s cannot be written", o.Name)
	}
	return v
}

// raw finds so many bytes of a message's operand, as elements of a type. The null variable is absent.
func (r *reader) raw(o visa.TextOperand, t gen.Type, bytes int) visa.Operand {
	v := r.lookup(o.Name, o.Pos, general)
	if o.Form == visa.Direct && !o.HasRegion {
		o.Offset = o.Row*r.t.GRFBytes + o.Column*v.first.Type.Size()
	} else if o.Form != visa.Raw {
		diag.Fail(o.Pos, "expected a variable and an offset in bytes, such as %s.0", o.Name)
	}
	found := visa.Packed(v.first.Var, t, int(v.first.Offset)+o.Offset)
	switch {
	case v.first.File == gen.Null:
		return visa.Operand{}
	case v.first.File != gen.GRF || o.Offset < 0 || o.Offset+bytes > v.bytes():
		diag.Fail(o.Pos, "this operand takes %d bytes from byte %d of %s, which has %d", bytes, o.Offset, o.Name, v.bytes())
	case !r.k.IsAligned(found, t.Size()):
		diag.Fail(o.Pos, "this operand must start at a multiple of %d bytes", t.Size())
	}
	return found
}
