package translate

import (
	"math"
	"sync"

	"github.com/genplay-dev/genplay/core/internal/spirv"
)

// GLSL.std.450 is written out here, by the formulas from which Vulkan's specification derives the precision of each
// instruction ("Precision of Individual Operations"). LLVM's sin, exp and the like are the hardware's in a shader.

func (t *translator) add(a, b *value) *value { return t.binary("fadd", a, b) }
func (t *translator) sub(a, b *value) *value { return t.binary("fsub", a, b) }
func (t *translator) mul(a, b *value) *value { return t.binary("fmul", a, b) }
func (t *translator) div(a, b *value) *value { return t.binary("fdiv", a, b) }

func (t *translator) negate(x *value) *value     { return t.temporary(x.typ, "fneg %s", x) }
func (t *translator) reciprocal(x *value) *value { return t.div(t.floatLike(x, 1), x) }

func (t *translator) scaled(x *value, factor float64) *value { return t.mul(x, t.floatLike(x, factor)) }
func (t *translator) shifted(x *value, addend float64) *value {
	return t.add(x, t.floatLike(x, addend))
}

func (t *translator) clamp(x *value, least, most float64) *value {
	return t.llvm("minnum", t.llvm("maxnum", x, t.floatLike(x, least)), t.floatLike(x, most))
}

// A formula gives an instruction's result from its operands.
type formula func(t *translator, x []*value) *value

// extended is an instruction of GLSL.std.450. All its operands have the type of the first, which is of some kind, but
// for the last if that is free. Then the formula checks it.
type extended struct {
	kind       typeKind
	lastIsFree bool
	formula    formula
}

var glslInstructions = sync.OnceValue(func() map[string]extended {
	table := map[string]extended{}
	for kind, formulas := range map[typeKind]map[string]formula{floatKind: floatFormulas(), intKind: integerFormulas()} {
		for name, f := range formulas {
			table[name] = extended{kind: kind, formula: f}
		}
	}
	for name, f := range transcendentalFormulas() {
		table[name] = extended{kind: floatKind, formula: inSinglePrecision(f)}
	}
	for name, f := range map[string]formula{
		"Refract": (*translator).refract, "Ldexp": (*translator).ldexp,
		"Modf": throughPointer((*translator).modf), "Frexp": throughPointer((*translator).frexp),
	} {
		table[name] = extended{floatKind, true, f}
	}
	table["Determinant"] = extended{arrayKind, false, func(t *translator, x []*value) *value {
		return t.minorsOf(x[0]).without(0, 0)
	}}
	table["MatrixInverse"] = extended{arrayKind, false, func(t *translator, x []*value) *value { return t.inverse(x[0]) }}
	addPacking(table)
	return table
})

func (t *translator) glslInstruction() {
	set := t.inst.Args[0]
	if t.m.Set(set) != spirv.KindGLSLStd450 {
		t.need(t.m.SetName(set) != "", "the result of an OpExtInstImport")
		t.fail("the instruction set %q is not supported: shaders use GLSL.std.450", t.m.SetName(set))
	}
	name := spirv.KindGLSLStd450.Name(t.inst.Args[1])
	if t.stageExtended(name) {
		return
	}
	e, isKnown := glslInstructions()[name]
	if !isKnown {
		t.fail("%s of GLSL.std.450 is not supported here", name)
	}
	first, last := t.arg(2), len(t.inst.Args)-1
	if !first.typ.of(e.kind) || first.typ.scalar().format.Bits > 64 {
		t.fail("%s cannot take %s, which has the type %s", name, first.spelling, first.typ.spelling)
	}
	operands := []*value{first}
	for i := 3; i <= last; i++ {
		switch v := t.values[t.inst.Args[i]]; {
		case i < last || !e.lastIsFree:
			operands = append(operands, t.argOf(i, first.typ))
		case v != nil && v.at != nil:
			operands = append(operands, t.pointerArg(i))
		default:
			operands = append(operands, t.arg(i))
		}
	}
	t.setResult(e.formula(t, operands))
}

// sameAs is an intrinsic of LLVM's.
func sameAs(intrinsic string) formula {
	return func(t *translator, x []*value) *value { return t.llvm(intrinsic, x...) }
}

func clampBy(greater, lesser string) formula {
	return func(t *translator, x []*value) *value { return t.llvm(lesser, t.llvm(greater, x[0], x[1]), x[2]) }
}

func floatFormulas() map[string]formula {
	return map[string]formula{
		"Round": sameAs("roundeven"), "RoundEven": sameAs("roundeven"), "Trunc": sameAs("trunc"),
		"Floor": sameAs("floor"), "Ceil": sameAs("ceil"), "FAbs": sameAs("fabs"), "Fma": sameAs("fma"),
		"FMin": sameAs("minnum"), "NMin": sameAs("minnum"), "FMax": sameAs("maxnum"), "NMax": sameAs("maxnum"),
		"FClamp": clampBy("maxnum", "minnum"), "NClamp": clampBy("maxnum", "minnum"),
		"Sqrt": sameAs("sqrt"), "Sin": sameAs("sin"), "Cos": sameAs("cos"), "Exp2": sameAs("exp2"), "Log2": sameAs("log2"),

		"InverseSqrt": func(t *translator, x []*value) *value { return t.inverseRoot(x[0]) },
		"Fract":       func(t *translator, x []*value) *value { return t.sub(x[0], t.llvm("floor", x[0])) },
		"Radians":     func(t *translator, x []*value) *value { return t.scaled(x[0], math.Pi/180) },
		"Degrees":     func(t *translator, x []*value) *value { return t.scaled(x[0], 180/math.Pi) },
		"FSign": func(t *translator, x []*value) *value {
			zero := t.floatLike(x[0], 0)
			return t.pick(t.compare("one", x[0], zero), t.llvm("copysign", t.floatLike(x[0], 1), x[0]), zero)
		},
		"Step": func(t *translator, x []*value) *value {
			return t.pick(t.compare("olt", x[1], x[0]), t.floatLike(x[0], 0), t.floatLike(x[0], 1))
		},
		"SmoothStep": func(t *translator, x []*value) *value {
			s := t.clamp(t.div(t.sub(x[2], x[0]), t.sub(x[1], x[0])), 0, 1)
			return t.mul(t.mul(s, s), t.shifted(t.scaled(s, -2), 3))
		},
		// Two multiply-adds, which unlike x + a*(y - x) give y itself when a is 1.
		"FMix": func(t *translator, x []*value) *value {
			return t.add(t.mul(x[1], x[2]), t.sub(x[0], t.mul(x[0], x[2])))
		},
		"ModfStruct": asStruct((*translator).modf), "FrexpStruct": asStruct((*translator).frexp),

		"Length":   func(t *translator, x []*value) *value { return t.length(x[0]) },
		"Distance": func(t *translator, x []*value) *value { return t.length(t.sub(x[0], x[1])) },
		"Normalize": func(t *translator, x []*value) *value {
			return t.mul(x[0], t.inverseRoot(t.dot(x[0], x[0])))
		},
		"Cross": (*translator).cross,
		"FaceForward": func(t *translator, x []*value) *value {
			d := t.dot(x[2], x[1])
			return t.pick(t.compare("olt", d, t.floatLike(d, 0)), x[0], t.negate(x[0]))
		},
		"Reflect": func(t *translator, x []*value) *value {
			return t.add(t.mul(x[1], t.scaled(t.dot(x[1], x[0]), -2)), x[0])
		},
	}
}

func integerFormulas() map[string]formula {
	return map[string]formula{
		"SMin": sameAs("smin"), "SMax": sameAs("smax"), "UMin": sameAs("umin"), "UMax": sameAs("umax"),
		"SClamp": clampBy("smax", "smin"), "UClamp": clampBy("umax", "umin"),
		"SAbs": func(t *translator, x []*value) *value { return t.llvm("abs", x[0], boolean(false)) },
		"SSign": func(t *translator, x []*value) *value {
			return t.llvm("smin", t.llvm("smax", x[0], t.integerLike(x[0], -1)), t.integerLike(x[0], 1))
		},
		"FindILsb": func(t *translator, x []*value) *value {
			isZero := t.compare("eq", x[0], t.integerLike(x[0], 0))
			return t.asIndex(t.pick(isZero, t.integerLike(x[0], -1), t.llvm("cttz", x[0], boolean(true))))
		},
		"FindUMsb": func(t *translator, x []*value) *value { return t.highestBit(x[0]) },
		"FindSMsb": func(t *translator, x []*value) *value {
			signs := t.binary("ashr", x[0], t.integerLike(x[0], int64(x[0].typ.scalar().format.Bits-1)))
			return t.highestBit(t.binary("xor", x[0], signs))
		},
	}
}

// highestBit is -1 for zero, which has as many leading zeros as bits.
func (t *translator) highestBit(x *value) *value {
	top := t.integerLike(x, int64(x.typ.scalar().format.Bits-1))
	return t.asIndex(t.binary("sub", top, t.llvm("ctlz", x, boolean(false))))
}

// asIndex gives the number of a bit the width of the result.
func (t *translator) asIndex(n *value) *value {
	return t.resize("sext", n, n.typ.withScalar(t.resultOf(intKind).scalar()))
}

func (t *translator) inverseRoot(x *value) *value { return t.reciprocal(t.llvm("sqrt", x)) }

func (t *translator) length(x *value) *value {
	if x.typ.kind != vectorKind {
		return t.llvm("fabs", x)
	}
	parts := t.parts(x)
	return t.llvm("sqrt", t.sumOfProducts(parts, parts))
}

func (t *translator) cross(x []*value) *value {
	t.need(x[0].typ.lanes() == 3, "vectors of three for a cross product")
	a, b := t.parts(x[0]), t.parts(x[1])
	return t.compose(x[0].typ, func(i int) *value {
		j, k := (i+1)%3, (i+2)%3
		return t.sub(t.mul(a[j], b[k]), t.mul(b[j], a[k]))
	})
}

func (t *translator) refract(x []*value) *value {
	incident, normal := x[0], x[1]
	t.need(x[2].typ.kind == floatKind, "a float as the ratio of the indices of refraction")
	d := t.dot(normal, incident)
	eta, one := t.convertFloat(x[2], d.typ), t.floatLike(d, 1)
	k := t.sub(one, t.mul(t.mul(eta, eta), t.sub(one, t.mul(d, d))))
	bent := t.sub(t.mul(incident, eta), t.mul(normal, t.add(t.mul(eta, d), t.llvm("sqrt", k))))
	return t.pick(t.compare("olt", k, t.floatLike(k, 0)), t.floatLike(incident, 0), bent)
}

// convertFloat gives floats another width.
func (t *translator) convertFloat(x *value, scalar *typ) *value {
	switch from := x.typ.scalar(); {
	case from.ir == scalar.ir:
		return x
	case from.size < scalar.size:
		return t.cast("fpext", x, x.typ.withScalar(scalar))
	case from.size == scalar.size:
		x = t.convertFloat(x, floatType)
	}
	return t.cast("fptrunc", x, x.typ.withScalar(scalar))
}

func (t *translator) ldexp(x []*value) *value {
	t.need(x[1].typ.of(intKind) && x[1].typ.lanes() == x[0].typ.lanes(), "an integer exponent for each float")
	exponent := t.resize("sext", x[1], x[1].typ.withScalar(wordType))
	return t.intrinsic(x[0].typ, "llvm.ldexp."+overload(x[0].typ)+"."+overload(exponent.typ), x[0], exponent)
}

// twoResults is a formula that also gives a second result, of some type.
type twoResults func(t *translator, x *value, y *typ) (first, second *value)

func (t *translator) modf(x *value, _ *typ) (fraction, whole *value) {
	whole = t.llvm("trunc", x)
	return t.sub(x, whole), whole
}

func (t *translator) frexp(x *value, y *typ) (fraction, exponent *value) {
	t.need(y.of(intKind) && y.lanes() == x.typ.lanes(), "an integer exponent for each float")
	members := []*typ{x.typ, x.typ.withScalar(wordType)}
	pair := &typ{kind: structKind, members: members, ir: "{ " + join(t, members) + " }"}
	both := t.intrinsic(pair, "llvm.frexp."+overload(members[0])+"."+overload(members[1]), x)
	return t.part(both, 0), t.resize("sext", t.part(both, 1), y)
}

func asStruct(f twoResults) formula {
	return func(t *translator, x []*value) *value {
		y := t.resultType()
		t.need(y.kind == structKind && len(y.members) == 2, "a struct of two members as its result")
		first, second := f(t, x[0], y.members[1])
		return t.compose(y, func(i int) *value { return [...]*value{first, second}[i] })
	}
}

func throughPointer(f twoResults) formula {
	return func(t *translator, x []*value) *value {
		t.need(x[1].typ.kind == pointerKind, "a pointer for its second result")
		y := t.pointee(x[1])
		first, second := f(t, x[0], y)
		t.storeTo(x[1], t.expect(second, y), access{})
		return first
	}
}
