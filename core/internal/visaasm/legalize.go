package visaasm

import (
	"math/bits"

	"github.com/genplay-dev/genplay/core/internal/finalize"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// An instruction of the text may have any regions and types. Legalization knows few of the ISA's rules,
// and asks the validator. It tries the instruction in pieces of falling width, and then with more and more
// of its operands in temporaries of a plainer shape.

// piece is the part of in that runs n channels from the first on.
func (r *reader) piece(in *visa.Inst, first, n int) visa.Inst {
	p := *in
	if p.ExecSize, p.Channel, p.Conformed = uint8(n), 0, true; r.needsItsChannels(in) {
		p.Channel = in.Channel + uint8(first)
	}
	for i := range visa.NumOperands {
		o := p.Operand(i)
		if o.File != gen.GRF && o.File != gen.Indirect {
			continue
		}
		o.Offset += int32(o.Region.Index(first) * o.Type.Size())
		if stride, uniform := o.Region.Stride(n); uniform {
			*o = o.WithStride(stride)
		}
	}
	return p
}

func (r *reader) needsItsChannels(in *visa.Inst) bool {
	return in.Flag != 0 || in.Masked() && !r.lockstep
}

// check adds to the validator's rules what it cannot know, or does not ask.
func (r *reader) check(in visa.Inst) gen.Rule {
	grf, n := r.t.GRFBytes, int(in.ExecSize)
	if rule := finalize.BrokenRule(r.k, in); rule != gen.NoRule {
		return rule
	}
	for _, o := range [...]visa.Operand{in.Dst, in.Src[0]} {
		if span := o.Span(n); o.File == gen.Indirect && span.End-span.Start > grf {
			return gen.RuleTwoRegisters // wherever it starts
		}
	}
	byteOf := func(lane int) int32 { return r.k.Vars[in.Dst.Var].Address + in.Dst.From(lane).Offset }
	if in.Dst.File == gen.GRF && !gen.SplitsEvenly(r.t, n, byteOf) {
		return gen.RuleTwoRegisters
	}
	return gen.NoRule
}

// widest is the most channels, and no fewer than least, at which all pieces of in are legal, or 0.
func (r *reader) widest(in *visa.Inst, least int) int {
	for n := int(in.ExecSize); n >= least; n /= 2 {
		first := 0
		for first < int(in.ExecSize) && r.check(r.piece(in, first, n)) == gen.NoRule {
			first += n
		}
		if first == int(in.ExecSize) {
			return n
		}
	}
	return 0
}

func (r *reader) appendPieces(in *visa.Inst, n int) {
	for first := 0; first < int(in.ExecSize); first += n {
		r.append(r.piece(in, first, n))
	}
}

// spaced is a new variable whose elements lie so many bytes apart. Some scalars must start 16 bytes.
func (r *reader) spaced(t gen.Type, stride, lanes int) visa.Operand {
	if lanes == 1 {
		return visa.Scalar(r.k.NewVar("", t, 16), t, 0)
	}
	return r.k.NewLanes("", gen.IntType(max(stride, t.Size()), false), lanes).Piece(t, 0)
}

func (r *reader) refuse(in *visa.Inst, rule gen.Rule) {
	types := in.Dst.Type.String() + " from"
	for _, src := range in.Src {
		if src.File != gen.Absent {
			types += " " + src.Type.String()
		}
	}
	r.fail("%s cannot do this %s (%s): %s", r.t.Name, r.s.Mnemonic, types, rule)
}

// clobbers reports whether a channel of in overwrites what a later one reads from src.
func clobbers(in *visa.Inst, src visa.Operand) bool {
	for lane := 1; src.File == gen.GRF && src.Var == in.Dst.Var && lane < int(in.ExecSize); lane++ {
		for earlier := range lane {
			if in.Dst.From(earlier).Span(1).Overlaps(src.From(lane).Span(1)) {
				return true
			}
		}
	}
	return false
}

// legalize emits an ALU instruction as machine instructions.
func (r *reader) legalize(in visa.Inst) {
	lanes, widestType := int(in.ExecSize), 2
	tidyImmediates(&in)
	for i := range visa.NumOperands {
		o := in.Operand(i)
		if i > 0 && clobbers(&in, *o) {
			*o = r.moved(*o, r.spaced(o.Type, 0, lanes), lanes)
		}
		if o.File != gen.Null {
			widestType = max(widestType, o.Type.Size())
		}
	}
	if in.Dst.File == gen.Null {
		in.Dst = visa.Arch(gen.Null, resultType(&in, widestType)).WithStride(1)
	}
	if isCopy(&in) {
		if in.Dst.File == gen.Indirect {
			r.loadAddresses(in.Dst.Var, r.address, 1)
		}
		r.moveBits(in)
		return
	}
	// A fused thread's unmasked writes get a predicate later, so they must leave room for it.
	must := 0
	if in.Dst.File == gen.Indirect || in.Dst.File == gen.GRF && !in.Masked() && r.t.HasFusedEUs && (in.Op == gen.Sel || in.Op == gen.Cmp) {
		must = 1
	}
	if n := r.widest(&in, max(min(lanes, 2*r.t.GRFBytes/widestType)/2, 1)); n != 0 && must == 0 {
		r.appendPieces(&in, n)
		return
	}
	var rule gen.Rule
	for i, stride := range [...]int{widestType, 0, 4, widestType} {
		standIns := r.standIns(&in, stride, i == 3)
		if r.repair(&in, &standIns, must, max(min(lanes, 2*r.t.GRFBytes/max(widestType, stride))/2, 1)) {
			return
		}
		if i == 0 {
			rule = r.check(r.piece(&standIns, 0, min(lanes, r.t.NativeWidth())))
		}
	}
	r.refuse(&in, rule)
}

// tidyImmediates gives each the narrowest type that an instruction takes, and puts it last if the order is free.
func tidyImmediates(in *visa.Inst) {
	for s := range in.Src {
		src := &in.Src[s]
		if !src.IsImm() || src.Type.IsFloat() || in.Op == gen.Mov && src.Type == in.Dst.Type {
			continue
		}
		if n := src.Int(); src.Type.Size() == 1 || (in.Op == gen.Add3 || in.Op == gen.Bfn) && n == int64(int16(n)) {
			*src = visa.Imm(gen.W, uint64(n))
		} else if src.Type.Size() == 8 && n>>31 == 0 && (s > 0 || in.Op == gen.Mov) {
			*src = visa.Imm(gen.IntType(4, src.Type.IsSigned()), uint64(n))
		}
	}
	commutes := in.Op == gen.Add || in.Op == gen.And || in.Op == gen.Or || in.Op == gen.Xor || in.Op == gen.Mul && in.Dst.Type.IsFloat()
	if commutes && in.Src[0].IsImm() && !in.Src[1].IsImm() {
		in.Src[0], in.Src[1] = in.Src[1], in.Src[0]
	}
}

// resultType is the type, of so many bytes, that in computes in.
func resultType(in *visa.Inst, size int) gen.Type {
	switch t := in.Src[0].Type; {
	case !t.IsFloat():
		return gen.IntType(size, t.IsSigned() || in.Src[1].Type.IsSigned() || in.Op == gen.Cmp)
	case size == t.Size():
		return t
	case size == 8:
		return gen.DF
	}
	return gen.F
}

// standIns is in with a temporary for each operand. Bytes become words, and floats all have one type.
func (r *reader) standIns(in *visa.Inst, stride int, spread bool) visa.Inst {
	all, sources := *in, 2
	for _, src := range in.Src {
		sources = max(sources, src.Type.Size())
	}
	for i := range visa.NumOperands {
		o, lanes := all.Operand(i), int(in.ExecSize)
		t, other := o.Type, in.Operand(1-min(i, 1)).Type
		switch moves := in.Op == gen.Mov; {
		case o.File == gen.Absent || i == 0 && o.File != gen.GRF && o.File != gen.Indirect:
			continue
		case moves && t.Size() == 1 && (other.Size() == 8 || i > 0 && other.IsFloat()):
			t = gen.IntType(max(other.Size()/2, 2), t.IsSigned())
		case moves && t.IsFloat() && t.Size() == 2 && other.Size() == 8:
			t = gen.F
		case moves:
		case i == 0 && in.Op == gen.Cmp:
			t = gen.IntType(sources, true)
		case i == 0 && (t.IsFloat() || other.IsFloat()), t.IsFloat() && in.Src[0].Type.IsFloat():
			t = resultType(in, sources)
		case t.Size() == 1:
			t = gen.IntType(2, t.IsSigned())
		}
		if i > 0 && o.IsScalar() && !spread {
			lanes = 1
		}
		mod := o.Mod
		*o = r.spaced(t, stride, lanes)
		o.Mod = mod
	}
	return all
}

// repair emits in with as few of its operands as will do in temporaries. Bit 0 of a set is the destination.
func (r *reader) repair(in, standIns *visa.Inst, must, least int) bool {
	var movable int
	for i := range visa.NumOperands {
		if *in.Operand(i) != *standIns.Operand(i) {
			movable |= 1 << i
		}
	}
	for count := 1; count <= visa.NumOperands; count++ {
		for set := movable; set > 0; set = (set - 1) & movable {
			if bits.OnesCount(uint(set)) != count || set&must != must {
				continue
			}
			trial := *in
			for i := range visa.NumOperands {
				if set>>i&1 != 0 {
					*trial.Operand(i) = *standIns.Operand(i)
				}
			}
			if n := r.widest(&trial, least); n != 0 {
				r.emitRepaired(in, &trial, n)
				return true
			}
		}
	}
	return false
}

func (r *reader) emitRepaired(in, repaired *visa.Inst, n int) {
	for s, temp := range repaired.Src {
		if lanes := int(in.ExecSize); temp != in.Src[s] {
			if temp.IsScalar() {
				lanes = 1
			}
			r.moved(in.Src[s], temp, lanes)
		}
	}
	if r.appendPieces(repaired, n); repaired.Dst == in.Dst {
		return
	}
	move := visa.Inst{Op: gen.Mov, ExecSize: in.ExecSize, Channel: in.Channel, Options: in.Options, Pos: in.Pos, Dst: in.Dst, Src: [3]visa.Operand{repaired.Dst}}
	if in.Conditional() {
		move.Pred, move.Flag = in.Pred, in.Flag
	}
	if repaired.Dst.Type == in.Dst.Type {
		move.Options &^= gen.Saturate
	} else if in.Src[0].Type.IsFloat() && !in.Dst.Type.IsFloat() && in.Op != gen.Cmp {
		move.Options |= gen.Saturate // as a float does that becomes an integer in one step
	}
	r.legalize(move)
}

// moved puts a source in a temporary, and returns that with the source's modifier.
func (r *reader) moved(src, temp visa.Operand, lanes int) visa.Operand {
	mod := src.Mod
	src.Mod, temp.Mod = 0, 0
	r.legalize(r.unmasked(lanes, gen.Mov, temp, src))
	temp.Mod = mod
	return temp
}
