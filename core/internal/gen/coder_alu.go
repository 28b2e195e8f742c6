package gen

import "github.com/genplay-dev/genplay/core/internal/target"

var operandNames = [...]string{"destination's ", "first source's ", "second source's ", "third source's "}

// operandAt returns the destination for 0 and the sources from 1 on, and names it in errors.
func (c *coder) operandAt(position int) *Operand {
	c.operand = operandNames[position]
	if position == 0 {
		return &c.in.Dst
	}
	return &c.in.Src[position-1]
}

// Gen9 has a second way to describe operands, Align16, which is made for four-element vectors.
// Three-source instructions and macros exist only in it.
var gen9Align16 = field{{8, 8}}

func (c *coder) accessMode(align16 bool) {
	if c.truth(gen9Align16, align16, "access mode") != align16 {
		c.fail("access mode")
	}
	if mode := c.in.Pred.Mode; align16 && mode > PredEach && mode != PredAny4H && mode != PredAll4H {
		c.fail("predicate")
	}
}

func (c *coder) alu() {
	in := &c.in
	if in.Op == Math {
		listed(c, c.cond, &in.Math, mathCodes, "math function")
	}
	ternary := in.Op.NumSources() == 3
	if c.gen9() {
		c.accessMode(ternary || in.IsMacro())
	}
	switch {
	case ternary && c.gen9():
		c.gen9Ternary()
	case in.Op.IsSystolic():
		c.systolic()
	case ternary:
		c.xeTernary()
	default:
		c.destination()
		for s := range in.NumSources() {
			c.source(s)
		}
	}
	c.operand = ""
	if in.Op == Movi && !c.gen9() {
		c.fixedType(&c.binary[2], UD)
	}
	c.condition()
}

var bfnTable = field{{95, 92}, {87, 84}}

// condition codes the condition modifier, unless something else has taken its bits.
func (c *coder) condition() {
	in := &c.in
	implied := choose(in.Op == Math && in.IsMacro(), CondEarlyOut, CondNone)
	switch {
	case in.Op == Bfn:
		number(c, bfnTable, &in.Table, "truth table")
	case in.Op == Math, in.Op.IsSystolic():
	case !c.gen9() && in.Src[0].File == Immediate && in.Src[0].Type.Size() == 8:
	default:
		listed(c, c.cond, &in.Cond, conditions, "condition")
		return
	}
	if !c.decoding && in.Cond != implied {
		c.fail("condition")
	}
	in.Cond = implied
}

func (c *coder) fixedType(l *operandLayout, t Type) {
	if !c.decoding {
		listed(c, l.typ, &t, c.types, "type")
	}
}

// registerNumber codes which register a direct operand names.
func (c *coder) registerNumber(l *operandLayout, o *Operand) {
	if l.general == nil && (c.decoding || o.File == GRF) || c.truth(l.general, o.File == GRF, "register") {
		o.File = GRF
		number(c, l.reg, &o.Reg, "register")
		return
	}
	if !c.decoding && (!o.IsARF() || o.Reg > 0xF || l.general == nil) {
		c.fail("register")
	}
	code := files[o.File].code<<4 | o.Reg
	number(c, l.reg, &code, "register")
	for f := Null; int(f) < len(files); f++ {
		if files[f].code == code>>4 && !(files[f].single && code&0xF != 0) {
			o.File, o.Reg = f, code&0xF
			return
		}
	}
	c.fail("register")
}

// direct codes a register and the place in it. The operand's type must be known.
func (c *coder) direct(l *operandLayout, o *Operand) {
	c.registerNumber(l, o)
	if c.in.IsMacro() {
		if listed(c, l.macro, &o.Macro, macros, "macro register"); o.Offset != 0 {
			c.fail("sub-register")
		}
		return
	}
	// The text counts whole elements, and would not show a remainder.
	if scaled(c, l.offset, &o.Offset, l.offsetUnit, "sub-register"); int(o.Offset)%max(o.Type.Size(), 1) != 0 {
		c.fail("sub-register")
	}
}

// place codes a direct or an indirect operand's position.
func (c *coder) place(l *operandLayout, o *Operand) {
	if !c.truth(l.indirect, o.File == Indirect, "addressing") {
		c.direct(l, o)
		return
	}
	o.File = Indirect
	if c.gen9() {
		c.fixed(l.general, 1)
	}
	number(c, l.address, &o.Reg, "address register")
	unused := 64 - l.displacement.width()
	units := uint64(o.Offset>>l.offsetUnit) << unused >> unused
	number(c, l.displacement, &units, "displacement")
	offset := int16(int64(units<<unused)>>unused) << l.offsetUnit
	if !c.decoding && offset != o.Offset || c.in.IsMacro() {
		c.fail("displacement")
	}
	o.Offset = offset
}

// packed is the region of the operands whose text shows none.
var packed = Region{1, 1, 0}

func (c *coder) destination() {
	l, o := &c.binary[0], c.operandAt(0)
	listed(c, l.typ, &o.Type, c.types, "type")
	c.place(l, o)
	if c.in.IsMacro() {
		c.fixed(l.h, choose[uint64](c.gen9(), 0, 1))
		o.Region.H = 1
		return
	}
	listed(c, l.h, &o.Region.H, dstStrides, "stride")
}

func (c *coder) source(s int) {
	l, o := &c.binary[1+s], c.operandAt(1+s)
	if c.isImmediate(l, o) {
		if s != c.in.NumSources()-1 {
			c.fail("register file")
		}
		c.immediate(l, o, s == 0)
		return
	}
	listed(c, l.typ, &o.Type, c.types, "type")
	c.place(l, o)
	listed(c, l.modifier, &o.Mod, modifiers, "modifier")
	if c.in.IsMacro() {
		// Gen9 steps by 16 bytes, and Xe by one element.
		c.fixed(l.v, choose(c.gen9(), choose[uint64](o.Type == DF, 2, 3), choose[uint64](c.in.ExecSize == 1, 0, 1)))
		o.Region = packed
		return
	}
	listed(c, l.v, &o.Region.V, c.vertical, "vertical stride")
	listed(c, l.w, &o.Region.W, widths, "width")
	listed(c, l.h, &o.Region.H, strides, "horizontal stride")
	if o.Region.V == PerRow && o.File != Indirect {
		c.fail("vertical stride")
	}
}

func (c *coder) isImmediate(l *operandLayout, o *Operand) bool {
	if !c.truth(l.immediate, o.File == Immediate, "immediate") {
		return false
	}
	if o.File = Immediate; o.Mod != 0 {
		c.fail("modifier")
	}
	if c.gen9() {
		c.fixed(l.general, 1)
	}
	return true
}

var (
	gen9Immediate64 = field{{127, 96}, {95, 64}}
	xeImmediate64   = field{{95, 64}, {127, 96}}
	immediateLow    = field{{111, 96}}
	immediateHigh   = field{{127, 112}}
)

func (c *coder) immediate(l *operandLayout, o *Operand, roomFor64 bool) {
	listed(c, l.typ, &o.Type, c.immediateTypes, "type")
	switch {
	case o.Type.Size() == 8 && !roomFor64:
		c.fail("type")
	case o.Type.Size() == 8:
		number(c, choose(c.gen9(), gen9Immediate64, xeImmediate64), &o.Imm, "value")
	case o.Type.Size() == 2 && !o.Type.IsVector():
		number(c, immediateLow, &o.Imm, "value")
		c.fixed(immediateHigh, o.Imm)
	default:
		number(c, dword3, &o.Imm, "value")
	}
}

// Xe's three-source operands are all integers or all floats, and their types are three bits each.
var (
	xeTernaryFloat    = field{{39, 39}}
	ternaryVerticals  = []uint8{0, 1, 4, 8}
	ternaryDstStrides = []uint8{1, 2}
)

func (c *coder) xeTernaryTypes() []Type {
	if c.truth(xeTernaryFloat, c.in.Dst.Type.IsFloat(), "type") {
		return c.types[8:]
	}
	return c.types[:8]
}

func (c *coder) xeTernary() {
	types, macro := c.xeTernaryTypes(), c.in.IsMacro()
	l, o := &c.ternary[0], c.operandAt(0)
	listed(c, l.typ, &o.Type, types, "type")
	if c.direct(l, o); c.t.Encoding == target.XeLP && o.Offset%8 != 0 {
		c.fail("sub-register")
	}
	if macro {
		o.Region.H = 1
	}
	listed(c, l.h, &o.Region.H, ternaryDstStrides, "stride")
	for s := range 3 {
		l, o = &c.ternary[1+s], c.operandAt(1+s)
		listed(c, l.typ, &o.Type, types, "type")
		if c.isImmediate(l, o) {
			if number(c, l.value, &o.Imm, "value"); o.Type.Size() != 2 {
				c.fail("type")
			}
			continue
		}
		c.direct(l, o)
		if c.in.Op != Bfn {
			listed(c, l.modifier, &o.Mod, modifiers, "modifier")
		} else if o.Mod != 0 {
			c.fail("modifier")
		}
		c.xeTernaryRegion(l, s)
	}
}

func (c *coder) xeTernaryRegion(l *operandLayout, s int) {
	o := &c.in.Src[s]
	if c.in.IsMacro() {
		c.fixed(l.v, 2)
		c.fixed(l.h, 1)
		o.Region = packed
		return
	}
	short, fits := c.in.ternaryRegion(c.t, s)
	if !fits && !c.decoding {
		c.fail("region")
	}
	if listed(c, l.h, &short.H, strides, "region"); s == 2 {
		o.Region = Region{short.H, 1, 0}
		return
	}
	listed(c, l.v, &short.V, ternaryVerticals, "region")
	o.Region = TernaryRegion(short.V, short.H)
}

var (
	systolicDepth  = field{{49, 48}}
	systolicRepeat = field{{45, 43}}
	// The two bits of the modifier narrow a byte type.
	systolicPrecisions = [...]field{2: {{87, 86}, {90, 88}}, 3: {{85, 84}, {82, 80}}}
	integerPrecisions  = []Type{
		UB, reserved, reserved, reserved, B, reserved, reserved, reserved,
		U4, reserved, reserved, reserved, S4, reserved, reserved, reserved,
		U2, reserved, reserved, reserved, S2,
	}
)

func (c *coder) systolic() {
	listed(c, systolicDepth, &c.in.Depth, []uint8{1, 2, 4, 8}, "depth")
	listed(c, systolicRepeat, &c.in.Repeat, []uint8{1, 2, 3, 4, 5, 6, 7, 8}, "repeat count")
	types := c.xeTernaryTypes()
	for position := range c.ternary {
		l, o := &c.ternary[position], c.operandAt(position)
		if position < 2 {
			listed(c, l.typ, &o.Type, types, "type")
		} else {
			listed(c, systolicPrecisions[position], &o.Type, choose(c.in.Dst.Type.IsFloat(), types, integerPrecisions), "type")
		}
		if c.direct(l, o); o.Mod != 0 {
			c.fail("modifier")
		}
		o.Region = choose(position == 0, Region{H: 1}, packed)
	}
}

var gen9TernaryTypes = []Type{F, D, UD, DF, HF}

// The Align16 swizzles and write mask that Align1 operands turn into. A double counts as two elements.
const (
	swizzleXYZW = 0xE4
	swizzleXYXY = 0x44
	swizzleZWZW = 0xEE
	writeAll    = 0xF
)

func (c *coder) gen9Ternary() {
	c.gen9TernaryDestination()
	for s := range 3 {
		l, o := &c.ternary[1+s], c.operandAt(1+s)
		switch first := c.in.Src[0].Type; {
		case s == 0:
			listed(c, l.typ, &o.Type, gen9TernaryTypes, "type")
		case first == F || first == HF:
			listed(c, l.typ, &o.Type, []Type{F, HF}, "type")
		default:
			listed(c, nil, &o.Type, []Type{first}, "type")
		}
		listed(c, l.modifier, &o.Mod, modifiers, "modifier")
		if c.in.IsMacro() {
			c.direct(l, o)
			o.Region = packed
		} else {
			c.gen9TernarySource(l, s)
		}
	}
}

// gen9TernaryDestination codes a single channel as a whole vector, of which one element is written.
func (c *coder) gen9TernaryDestination() {
	in, l, o := &c.in, &c.ternary[0], c.operandAt(0)
	listed(c, l.typ, &o.Type, gen9TernaryTypes, "type")
	if !c.decoding && o.Region.H != 1 && !in.IsMacro() {
		c.fail("stride")
	}
	if o.Region.H = 1; in.IsMacro() {
		c.direct(l, o)
		return
	}
	size, masks := int16(max(o.Type.Size(), 1)), choose(o.Type == DF, []uint8{0x3, 0xC}, []uint8{1, 2, 4, 8})
	vector := uint8(len(masks))
	if in.ExecSize != 1 && (!c.decoding || l.swizzle.get(&c.bits) == writeAll) {
		c.fixed(l.swizzle, writeAll)
		c.direct(l, o)
		return
	}
	if c.fixed(c.execSize, uint64(log2(len(masks)))); c.decoding && in.ExecSize != vector {
		c.fail("write mask")
	}
	element := uint8(o.Offset/size) % vector
	mask := masks[element]
	number(c, l.swizzle, &mask, "write mask")
	for element = 0; masks[element] != mask; element++ {
		if element == vector-1 {
			c.fail("write mask")
			return
		}
	}
	o.Offset -= choose(c.decoding, 0, int16(element)*size)
	c.direct(l, o)
	o.Offset += int16(element) * size
	in.ExecSize = 1
}

// gen9TernarySource codes a scalar by replication or, since that cannot take a double, by a swizzle.
func (c *coder) gen9TernarySource(l *operandLayout, s int) {
	o := &c.in.Src[s]
	short, fits := c.in.ternaryRegion(c.t, s)
	if !fits && !c.decoding {
		c.fail("region")
	}
	swizzle := uint8(swizzleXYZW)
	if short.H == 0 && o.Type == DF {
		swizzle = choose[uint8](o.Offset%16 == 0, swizzleXYXY, swizzleZWZW)
		o.Offset &^= 8
	}
	number(c, l.swizzle, &swizzle, "swizzle")
	scalar := c.truth(l.replicate, short.H == 0 && o.Type != DF, "region")
	c.direct(l, o)
	switch {
	case scalar:
	case o.Type == DF && (swizzle == swizzleXYXY || swizzle == swizzleZWZW):
		scalar = true
		o.Offset += choose[int16](swizzle == swizzleZWZW, 8, 0)
	case swizzle != swizzleXYZW:
		c.fail("swizzle")
	}
	o.Region = choose(scalar, Scalar, choose(s == 2, packed, TernaryRegion(2, 1)))
}
