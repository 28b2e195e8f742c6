package gen

import "github.com/genplay-dev/genplay/core/internal/target"

func (c *coder) distance(f field, bytes *int32) {
	bits := uint32(*bytes)
	number(c, f, &bits, "branch distance")
	*bytes = int32(bits)
}

// addressRegister codes the dword that a call saves its return address in, or that a branch goes to.
func (c *coder) addressRegister(l *operandLayout, position int) {
	o := c.operandAt(position)
	o.Type, o.Region = UD, choose(position == 0, Region{H: 1}, Scalar)
	if c.direct(l, o); c.gen9() {
		c.fixedType(l, D)
	}
}

func (c *coder) branch() {
	in := &c.in
	if in.Op == Call || in.Op == Calla {
		c.addressRegister(&c.binary[0], 0)
	}
	if c.gen9() {
		c.gen9BranchFiller()
	}
	// Gen9 has a lone target in its second source, and Xe in its first.
	twoLabels := ops[in.Op].labels == 2
	l := &c.binary[choose(c.gen9() && !twoLabels && in.Op != Ret, 2, 1)]
	inRegister := in.Op == Ret
	if in.Op == Jmpi || in.Op == Call || in.Op == Calla {
		inRegister = !c.truth(l.immediate, in.Src[0].File == Absent || in.Src[0].File == Immediate, "target")
	}
	if inRegister {
		c.addressRegister(l, 1)
		return
	}
	if c.fixed(l.immediate, 1); c.gen9() {
		c.fixed(l.general, 1)
		c.fixedType(l, D)
	}
	if in.Op == Calla {
		in.Src[0].File, in.Src[0].Type = Immediate, UD
		number(c, dword3, &in.Src[0].Imm, "target")
		return
	}
	fromNext := choose[int32](c.gen9() && in.Op == Jmpi, 16, 0)
	in.JIP -= fromNext
	c.distance(dword3, &in.JIP)
	in.JIP += fromNext
	if twoLabels {
		if c.distance(dword2, &in.UIP); !c.gen9() {
			c.fixed(c.binary[2].immediate, 1)
		}
	}
}

// gen9BranchFiller sets the operands that Gen9 wants of a branch, though they never vary.
func (c *coder) gen9BranchFiller() {
	dst, src := &c.binary[0], &c.binary[1]
	c.fixed(dst.h, 1)
	switch c.in.Op {
	case Jmpi:
		ip := uint64(files[InstructionPointer].code) << 4
		c.fixed(dst.reg, ip)
		c.fixed(src.reg, ip)
	case Call, Calla, Ret: // <2;2,1>
		c.fixed(src.v, 2)
		c.fixed(src.w, 1)
		c.fixed(src.h, 1)
	}
}

func (c *coder) wait() {
	if c.source(0); c.in.Src[0].File != Notification {
		c.fail("register")
	}
	if !c.decoding {
		c.in.Dst = c.in.Src[0]
		c.in.Dst.Region.H = 1
		c.destination()
	}
}

func (c *coder) sync() {
	listed(c, c.cond, &c.in.Sync, syncCodes, "sync function")
	c.fixed(c.binary[0].h, 1)
	l, o := &c.binary[1], c.operandAt(1)
	if c.isImmediate(l, o) {
		if !c.decoding {
			o.Type = UD
		}
		if c.immediate(l, o, false); o.Type != UD {
			c.fail("type")
		}
		return
	}
	if o.File == Absent {
		o.File = Null
	}
	if c.registerNumber(l, o); o.File != Null {
		listed(c, l.typ, &o.Type, c.types, "type")
		c.direct(l, o)
	}
}

// sendLayout places the descriptors of a send.
type sendLayout struct {
	unit, desc, descInA0, src1Len field
	// exDesc leaves out the lowest exDescUnit bits, and exDescDword overlays it.
	exDesc, exDescInA0, exDescDword, bindless field
	exDescUnit                                uint8
	// operands is the destination and the two payloads. Each names a whole register.
	operands [3]operandLayout
}

var (
	gen9Send = sendLayout{
		unit: field{{27, 24}}, desc: field{{126, 96}},
		exDesc: field{{94, 91}, {88, 85}, {83, 80}, {67, 64}}, exDescUnit: 16,
		operands: [3]operandLayout{
			{general: field{{35, 35}}, reg: field{{60, 53}}, typ: field{{40, 37}}},
			{general: field{{41, 41}}, reg: field{{76, 69}}, typ: field{{46, 43}}},
		},
	}
	gen9SplitSend = sendLayout{
		unit: field{{27, 24}}, desc: field{{126, 96}}, descInA0: field{{77, 77}}, src1Len: field{{67, 64}},
		exDesc: field{{95, 80}}, exDescUnit: 16, exDescInA0: field{{61, 61}}, exDescDword: field{{82, 80}},
		operands: [3]operandLayout{
			{general: field{{35, 35}}, reg: field{{60, 53}}, typ: field{{40, 37}}},
			{reg: field{{76, 69}}},
			{general: field{{36, 36}}, reg: field{{51, 44}}},
		},
	}
	xeSend = sendLayout{
		unit: field{{95, 92}}, desc: field{{123, 122}, {71, 67}, {55, 51}, {121, 113}, {91, 81}},
		descInA0: field{{48, 48}}, src1Len: field{{103, 99}},
		exDesc: field{{127, 124}, {97, 96}, {65, 64}, {47, 35}}, exDescUnit: 11,
		exDescInA0: field{{49, 49}}, exDescDword: field{{42, 40}}, bindless: field{{39, 39}},
		operands: [3]operandLayout{
			{general: field{{50, 50}}, reg: field{{63, 56}}},
			{general: field{{66, 66}}, reg: field{{79, 72}}},
			{general: field{{98, 98}}, reg: field{{111, 104}}},
		},
	}
)

func (c *coder) send() {
	m := &c.in.Message
	l := choose(!c.gen9(), &xeSend, choose(c.in.isSplitSend(c.t), &gen9SplitSend, &gen9Send))
	for position := range l.operands {
		if l.operands[position].reg != nil {
			c.payload(&l.operands[position], c.operandAt(position))
		}
	}
	c.operand = ""
	if l == &gen9Send {
		c.gen9DescriptorSource()
	} else {
		m.DescInA0 = c.truth(l.descInA0, m.DescInA0, "descriptor")
	}
	if !m.DescInA0 {
		number(c, l.desc, &m.Desc, "descriptor")
	}
	m.ExDescInA0 = c.truth(l.exDescInA0, m.ExDescInA0, "extended descriptor")
	m.Bindless = c.truth(choose(m.ExDescInA0 && c.t.HasLSC, l.bindless, nil), m.Bindless, "option ExBSO")
	if m.ExDescInA0 {
		number(c, l.exDescDword, &m.ExDescDword, "extended descriptor")
	} else {
		scaled(c, l.exDesc, &m.ExDesc, l.exDescUnit, "extended descriptor")
	}
	if !m.ExDescInA0 || m.Bindless {
		number(c, l.src1Len, &m.Src1Len, "length of the second payload")
	}
	if !m.ExDescInA0 || !c.gen9() {
		if number(c, l.unit, &m.Unit, "unit"); !c.gen9() && m.Unit.String() == "" {
			c.fail("unit")
		}
	}
}

// gen9DescriptorSource codes a plain send's descriptor as its second source.
func (c *coder) gen9DescriptorSource() {
	m, l := &c.in.Message, &c.binary[2]
	c.fixed(c.binary[0].h, 1)
	if m.DescInA0 = !c.truth(l.immediate, !m.DescInA0, "descriptor"); m.DescInA0 {
		c.fixed(l.reg, uint64(files[Address].code)<<4)
	} else {
		c.fixed(l.general, 1)
	}
}

func (c *coder) payload(l *operandLayout, o *Operand) {
	if o.File == Absent {
		o.File = Null
	}
	if c.registerNumber(l, o); o.Offset != 0 || o.File != GRF && o.File != Null {
		c.fail("register")
	}
	if l.typ != nil {
		t := o.Type.orUD()
		listed(c, l.typ, &t, c.types, "type")
		o.Type = choose(t == UD, NoType, t)
	}
}

// swsbForm is one kind of annotation. Its code is the base, plus the token, plus the distance, which
// in a pair stands above the token.
type swsbForm struct {
	base     uint64
	distance bool
	pipe     Pipe
	use      TokenUse
}

// swsbForms lists the annotations of an encoding. What a pair of a distance and a token means
// depends on the instruction.
type swsbForms struct {
	tokenBits                                uint8
	single, sendPairs, tokenPairs, restPairs []swsbForm
}

var swsbEncodings = [...]swsbForms{
	target.Gen9: {},
	target.XeLP: {
		tokenBits: 4,
		single: []swsbForm{
			{0x00, true, PipeImplied, TokenNone}, {base: 0x20, use: TokenDst}, {base: 0x30, use: TokenSrc}, {base: 0x40, use: TokenSet},
		},
		sendPairs:  []swsbForm{{0x80, true, PipeImplied, TokenSet}},
		tokenPairs: []swsbForm{{0x80, true, PipeImplied, TokenSet}},
		restPairs:  []swsbForm{{0x80, true, PipeImplied, TokenDst}},
	},
	target.XeHPG: {
		tokenBits: 4,
		single: []swsbForm{
			{0x00, true, PipeImplied, TokenNone}, {0x08, true, PipeAll, TokenNone}, {0x10, true, PipeFloat, TokenNone},
			{0x18, true, PipeInt, TokenNone}, {0x50, true, PipeLong, TokenNone},
			{base: 0x20, use: TokenDst}, {base: 0x30, use: TokenSrc}, {base: 0x40, use: TokenSet},
		},
		sendPairs:  []swsbForm{{0x80, true, PipeAll, TokenSet}},
		tokenPairs: []swsbForm{{0x80, true, PipeImplied, TokenSet}},
		restPairs:  []swsbForm{{0x80, true, PipeImplied, TokenDst}},
	},
	target.XeHPC: {
		tokenBits: 5,
		single: []swsbForm{
			{0x00, true, PipeImplied, TokenNone}, {0x08, true, PipeAll, TokenNone}, {0x10, true, PipeFloat, TokenNone},
			{0x18, true, PipeInt, TokenNone}, {0x20, true, PipeLong, TokenNone}, {0x28, true, PipeMath, TokenNone},
			{base: 0x80, use: TokenDst}, {base: 0xA0, use: TokenSrc}, {base: 0xC0, use: TokenSet},
		},
		sendPairs:  []swsbForm{{0x100, true, PipeAll, TokenSet}, {0x200, true, PipeFloat, TokenSet}, {0x300, true, PipeInt, TokenSet}},
		tokenPairs: []swsbForm{{0x100, true, PipeImplied, TokenSet}, {0x200, true, PipeImplied, TokenSrc}, {0x300, true, PipeImplied, TokenDst}},
		restPairs:  []swsbForm{{0x100, true, PipeImplied, TokenDst}, {0x200, true, PipeImplied, TokenSrc}, {0x300, true, PipeAll, TokenDst}},
	},
}

const maxDistance = 7

func (c *coder) scoreboard() {
	s := &c.in.SWSB
	if c.decoding && c.swsb.get(&c.bits) == 0 || !c.decoding && s.Distance == 0 && s.Use == TokenNone {
		return
	}
	forms := &swsbEncodings[c.t.Encoding]
	pairs := choose(c.in.Op.IsSend(), forms.sendPairs, choose(c.in.UsesToken(c.t), forms.tokenPairs, forms.restPairs))
	for _, list := range [][]swsbForm{forms.single, pairs} {
		for _, form := range list {
			if c.annotation(form, choose(form.use == TokenNone, 0, forms.tokenBits)) {
				return
			}
		}
	}
	c.fail("scoreboard annotation")
}

// annotation codes the instruction's SWSB if it has this form, and reports whether it did.
func (c *coder) annotation(form swsbForm, tokenBits uint8) bool {
	s := c.in.SWSB
	if c.decoding {
		rest := c.swsb.get(&c.bits) - form.base
		s = SWSB{Distance: uint8(min(rest>>tokenBits, maxDistance+1)), Pipe: form.pipe, Token: uint8(rest & (1<<tokenBits - 1)), Use: form.use}
	}
	token := choose(s.Use == TokenNone, 0, s.Token)
	if s.Use != form.use || (s.Distance != 0) != form.distance || form.distance && s.Pipe != form.pipe ||
		s.Distance > maxDistance || token>>tokenBits != 0 {
		return false
	}
	c.fixed(c.swsb, form.base+uint64(s.Distance)<<tokenBits+uint64(token))
	c.in.SWSB = s
	return true
}
