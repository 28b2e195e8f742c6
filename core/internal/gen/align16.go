package gen

// We never emit a one- or two-source instruction in Align16, but Mesa takes Gen9's fine derivatives
// with one. It is held as its Align1 equal would be, with the region <V;4,1> and a swizzle on top.
// iga64 has no text for it: it drops the swizzle.

// Swizzle picks the elements of each row of four. The zero value is no swizzle, and means Align1.
type Swizzle uint16

// Swizzled marks a Swizzle, whose low byte has two bits for each of the row's channels.
const Swizzled Swizzle = 1 << 8

// element gives the element that channel i reads in place of its own.
func (s Swizzle) element(i int) int {
	if s == 0 {
		return i
	}
	return i&^3 | int(s>>(i&3*2)&3)
}

func (s Swizzle) String() string {
	var text [4]byte
	for i := range text {
		text[i] = "xyzw"[s.element(i)]
	}
	return string(text[:])
}

// align16Operands places the half of a register that an operand starts in, and its write mask or swizzle.
var align16Operands = [3]struct{ half, swizzle field }{
	{field{{52, 52}}, field{{51, 48}}},
	{field{{68, 68}}, field{{83, 80}, {67, 64}}},
	{field{{100, 100}}, field{{115, 112}, {99, 96}}},
}

// align16 codes the operands, which must be dwords in general registers. All four of a row are written.
func (c *coder) align16() {
	for position := range 1 + c.in.NumSources() {
		l, extra, o := &c.binary[position], &align16Operands[position], c.operandAt(position)
		listed(c, l.typ, &o.Type, c.types, "type")
		c.registerNumber(l, o)
		if o.File != GRF || o.Type.Size() != 4 || c.truth(l.immediate, false, "immediate") || c.truth(l.indirect, false, "addressing") {
			c.fail("access mode")
		}
		scaled(c, extra.half, &o.Offset, 4, "sub-register")
		picks := choose(position == 0, writeAll, uint8(o.Swizzle))
		number(c, extra.swizzle, &picks, "swizzle")
		if position == 0 {
			if listed(c, l.h, &o.Region.H, dstStrides, "stride"); picks != writeAll || o.Region.H != 1 {
				c.fail("write mask")
			}
			continue
		}
		listed(c, l.modifier, &o.Mod, modifiers, "modifier")
		listed(c, l.v, &o.Region.V, c.vertical, "vertical stride")
		if o.Region.V > 4 || !c.decoding && (o.Swizzle == 0 || o.Region.W != 4 || o.Region.H != 1) {
			c.fail("region")
		}
		o.Swizzle, o.Region.W, o.Region.H = Swizzled|Swizzle(picks), 4, 1
	}
}
