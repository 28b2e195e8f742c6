package visaasm

import (
	"strings"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/finalize"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// kind is the v_type of a variable.
type kind byte

const (
	general   kind = 'G'
	predicate kind = 'P'
	address   kind = 'A'
	surface   kind = 'T'
	sampler   kind = 'S'
)

func (k kind) String() string {
	return [...]string{"a general variable", "a predicate", "an address variable", "a surface", "a sampler"}[strings.IndexByte("GPATS", byte(k))]
}

// variable is a name of the text. An alias is a second name for some bytes of a virtual register.
type variable struct {
	kind
	// first is the first element, and elements counts them. The bits of a predicate are all in first.
	first    visa.Operand
	elements int
	readOnly bool
	history
	values []referent
}

// maxElements bounds a variable of each kind but the general one.
const maxElements = 32

func (r *reader) predefine() {
	header := func(dword, elements int) *variable {
		return &variable{kind: general, first: visa.Scalar(r.k.R0, gen.UD, 4*dword), elements: elements, readOnly: true}
	}
	null := &variable{kind: general, first: visa.Arch(gen.Null, gen.UD), elements: finalize.MaxSpillBytes}
	local := &variable{kind: surface, elements: 1, readOnly: true}
	local.refer(0, 1, gen.SLM, 0)
	r.names = map[string]*variable{
		"%null": null, "V0": null, "%slm": local, "T0": local, "%r0": header(0, r.t.NativeWidth()),
		"%group_id_x": header(1, 1), "%group_id_y": header(6, 1), "%group_id_z": header(7, 1),
		"%sr0": {kind: general, first: visa.Arch(gen.State, gen.UD), elements: 1, readOnly: true},
		"%cr0": {kind: general, first: visa.Arch(gen.Control, gen.UD), elements: 1},
	}
}

func (r *reader) declare() {
	s, vType := r.s, r.s.Attributes["v_type"]
	if len(vType) != 1 || !strings.ContainsAny(vType, "GPATS") || s.Name == "" {
		diag.Errorf(s.Pos, "a declaration needs a name, and a v_type of G, P, A, T or S").
			WithNote("as in .decl V v_type=G type=f num_elts=16").Raise()
	}
	if r.names[s.Name] != nil {
		r.fail("%s is declared already", s.Name)
	}
	v := &variable{kind: kind(vType[0]), elements: 1}
	if _, given := s.Attributes["num_elts"]; given || v.kind != surface && v.kind != sampler {
		v.elements = attribute(s, "num_elts", finalize.MaxSpillBytes/8)
	}
	if v.elements == 0 || v.kind != general && v.elements > maxElements {
		r.fail("%s cannot have %d elements", v.kind, v.elements)
	}
	input, isInput := r.places[s.Name]
	switch {
	case v.kind == general:
		r.declareGeneral(v, input.id)
	case v.kind == surface && isInput && input.id == 0:
		v.refer(0, 1, input.surface, 0)
	case isInput && v.kind != surface && v.kind != sampler:
		r.fail("%s cannot be an input", v.kind)
	case v.kind == predicate:
		v.first, v.local = r.k.NewLanes(s.Name, gen.UD, 1), r.blockOf[s.Name] != severalBlocks
	case v.kind == address:
		v.first = r.newVariable(s.Name, gen.UW, v.elements)
	}
	r.names[s.Name], r.declared = v, append(r.declared, v)
}

// newVariable gives a vector whole registers, as most instructions want it to start one.
func (r *reader) newVariable(name string, t gen.Type, elements int) visa.Operand {
	return r.k.NewLanes(name, t, elements).WithStride(0)
}

func (r *reader) declareGeneral(v *variable, input visa.VarID) {
	s := r.s
	t := visa.ElementNamed(s.Attributes["type"])
	if t == gen.NoType {
		r.fail("the type of a variable is one of ub, b, uw, w, ud, d, uq, q, hf, f, df and bf")
	}
	alias, isAlias := s.Attributes["alias"]
	switch {
	case isAlias && input != 0:
		r.fail("an alias cannot be an input")
	case isAlias:
		name, offset, _ := strings.Cut(alias, ",")
		of, bytes := r.lookup(strings.TrimSpace(name), s.Pos, general), number(s, strings.TrimSpace(offset), finalize.MaxSpillBytes)
		v.first, v.readOnly = of.first.As(t), of.readOnly
		v.first.Offset += int32(bytes)
		// Intel's compiler declares some aliases longer than they are used.
		if v.elements = min(v.elements, (of.bytes()-bytes)/t.Size()); v.elements < 1 {
			r.fail("the alias %s lies outside the %d bytes of %s", s.Name, of.bytes(), name)
		}
	case input != 0:
		register := &r.k.Vars[input]
		v.first, v.elements = visa.Scalar(input, t, 0), min(v.elements, int(register.Size)/t.Size())
		if int(register.Size)%t.Size() == 0 {
			register.Type = t
		}
	default:
		v.first = r.newVariable(s.Name, t, v.elements)
	}
	if start := r.k.Vars[v.first.Var].Address + v.first.Offset; int(start)%t.Size() != 0 {
		r.fail("%s must start at a multiple of %d bytes", s.Name, t.Size())
	}
}

func (v *variable) bytes() int { return v.elements * v.first.Type.Size() }

func (r *reader) lookup(name string, pos diag.Pos, want kind) *variable {
	v := r.names[name]
	switch {
	case name == "":
		diag.Fail(pos, "expected %s, found a number", want)
	case v == nil && name[0] == '%':
		diag.Fail(pos, "the predefined variable %s is not supported", name)
	case v == nil:
		diag.Fail(pos, "%s is not declared", name)
	case v.kind != want:
		diag.Fail(pos, "expected %s, and %s is %s", want, name, v.kind)
	}
	return v
}

func (r *reader) is(o visa.TextOperand, k kind) bool {
	v := r.names[o.Name]
	return v != nil && v.kind == k
}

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
	case int(r.k.Vars[found.Var].Address+found.Offset)%t.Size() != 0:
		diag.Fail(o.Pos, "this operand must start at a multiple of %d bytes", t.Size())
	}
	return found
}
