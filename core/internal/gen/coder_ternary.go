package gen

import "github.com/genplay-dev/genplay/core/internal/target"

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
	} else {
		listed(c, l.h, &o.Region.H, ternaryDstStrides, "stride")
	}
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
	if o.Offset += int16(element) * size; int(o.Offset) >= c.t.GRFBytes {
		c.fail("sub-register")
	}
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
