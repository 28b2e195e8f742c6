package translate

// addPacking enters the instructions that put a vector into the bits of a scalar, with the first component lowest.
func addPacking(table map[string]extended) {
	for name, n := range map[string]normalized{
		"Snorm4x8": {8, true}, "Unorm4x8": {8, false}, "Snorm2x16": {16, true}, "Unorm2x16": {16, false},
	} {
		table["Pack"+name] = extended{kind: floatKind, formula: n.pack}
		table["Unpack"+name] = extended{kind: intKind, formula: n.unpack}
	}
	halves := vectorOf(halfType, 2)
	table["PackHalf2x16"] = extended{kind: floatKind, formula: func(t *translator, x []*value) *value {
		t.settings.noteFloatType(halfType.format)
		return t.cast("bitcast", t.convertFloat(t.expect(x[0], vectorOf(floatType, 2)), halfType), wordType)
	}}
	table["UnpackHalf2x16"] = extended{kind: intKind, formula: func(t *translator, x []*value) *value {
		t.settings.noteFloatType(halfType.format)
		return t.convertFloat(t.cast("bitcast", t.expect(x[0], wordType), halves), floatType)
	}}
	table["PackDouble2x32"] = extended{kind: intKind, formula: func(t *translator, x []*value) *value {
		return t.cast("bitcast", t.expect(x[0], vectorOf(wordType, 2)), doubleType)
	}}
	table["UnpackDouble2x32"] = extended{kind: floatKind, formula: func(t *translator, x []*value) *value {
		return t.cast("bitcast", t.expect(x[0], doubleType), vectorOf(wordType, 2))
	}}
}

// normalized is a format in which an integer of some bits stands for a number up to 1, from -1 or from 0.
type normalized struct {
	bits     int
	isSigned bool
}

func (n normalized) vector(scalar *typ) *typ { return vectorOf(scalar, uint64(32/n.bits)) }

func (n normalized) greatest() float64 {
	return float64(int(1)<<(n.bits-int(bit(n.isSigned))) - 1)
}

func (n normalized) pack(t *translator, x []*value) *value {
	clamped := t.clamp(t.expect(x[0], n.vector(floatType)), -float64(bit(n.isSigned)), 1)
	whole := t.cast("fptosi", t.llvm("roundeven", t.scaled(clamped, n.greatest())), n.vector(wordType))
	return t.cast("bitcast", t.cast("trunc", whole, n.vector(integerOf(n.bits))), wordType)
}

func (n normalized) unpack(t *translator, x []*value) *value {
	fields := t.cast("bitcast", t.expect(x[0], wordType), n.vector(integerOf(n.bits)))
	if !n.isSigned {
		return t.scaled(t.cast("uitofp", fields, n.vector(floatType)), 1/n.greatest())
	}
	scaled := t.scaled(t.cast("sitofp", fields, n.vector(floatType)), 1/n.greatest())
	return t.llvm("maxnum", scaled, t.floatLike(scaled, -1))
}
