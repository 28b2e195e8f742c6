package translate

import (
	"math"
	"strings"
)

// These write the steps on the way to an instruction's result.

// setResult lets the instruction at hand stand for a value that has been made.
func (t *translator) setResult(v *value) {
	id, y := t.inst.Result, t.resultType()
	if v.typ.ir != y.ir {
		t.fail("this %s gives %s, and not %s", t.inst.Op, describe(v.typ), y.spelling)
	}
	if t.f.isNamed[id] {
		t.defineAs(v)
		return
	}
	alias := *v
	alias.typ, alias.spelling, alias.owner = y, t.spell(id), t.f
	t.values[id] = &alias
}

// part is a member of a composite, or a scalar itself.
func (t *translator) part(v *value, i int) *value {
	switch y := v.typ; {
	case y.kind != vectorKind && y.kind != arrayKind && y.kind != structKind:
		return v
	case v.members != nil || v.ref == zeroRef || v.ref == "undef":
		return t.memberOf(v, uint64(i))
	case y.kind == vectorKind:
		return t.temporary(y.elem, "extractelement %s, i32 %d", v, i)
	}
	return t.temporary(v.typ.member(uint64(i)), "extractvalue %s, %d", v, i)
}

// compose makes a composite of its members. For a scalar type it is member 0.
func (t *translator) compose(y *typ, member func(i int) *value) *value {
	if y.kind != vectorKind && y.kind != arrayKind && y.kind != structKind {
		return member(0)
	}
	format := "insertvalue %s, %s, %d"
	if y.kind == vectorKind {
		format = "insertelement %s, %s, i32 %d"
	}
	whole := undefined(y)
	var members []*value
	for i := range int(y.count()) {
		members = append(members, t.expect(member(i), y.member(uint64(i))))
		whole = t.temporary(y, format, whole, members[i], i)
	}
	whole.members = members
	return whole
}

// broadcast gives a scalar the shape of a type.
func (t *translator) broadcast(v *value, shape *typ) *value {
	switch {
	case v.typ.kind == vectorKind || shape.kind != vectorKind:
		return v
	case v.isNumber:
		members := make([]*value, shape.length)
		for i := range members {
			members[i] = v
		}
		all := splat(shape.withScalar(v.typ), v)
		all.members = members
		return all
	}
	return t.compose(shape.withScalar(v.typ), func(int) *value { return v })
}

// floatLike is a constant of the type of v.
func (t *translator) floatLike(v *value, x float64) *value {
	y := v.typ.scalar()
	return t.broadcast(number(y, y.format.FloatBits(x, math.RoundToEven)), v.typ)
}

// integerLike is the same for integers.
func (t *translator) integerLike(v *value, n int64) *value {
	return t.broadcast(number(v.typ.scalar(), uint64(n)), v.typ)
}

// binary broadcasts a scalar that stands beside a vector. An operation on floats gets the instruction's flags.
func (t *translator) binary(op string, a, b *value) *value {
	a, b = t.broadcast(a, b.typ), t.broadcast(b, a.typ)
	if a.typ.of(floatKind) {
		op += t.fastMathFlags()
	}
	return t.temporary(a.typ, "%s %s, %s", op, a, t.expect(b, a.typ).ref)
}

// compare takes a predicate of LLVM's.
func (t *translator) compare(predicate string, a, b *value) *value {
	op := "icmp"
	if a.typ.of(floatKind) {
		op = "fcmp"
	}
	return t.temporary(a.typ.withScalar(boolType), "%s %s %s, %s", op, predicate, a, t.expect(b, a.typ).ref)
}

func (t *translator) pick(condition, ifTrue, ifFalse *value) *value {
	return t.temporary(ifTrue.typ, "select %s, %s, %s", condition, ifTrue, t.expect(ifFalse, ifTrue.typ))
}

// intrinsic calls a function that the compiler knows by this name. The result may be voidType.
func (t *translator) intrinsic(result *typ, name string, args ...*value) *value {
	t.declareExternal(name, result, join(t, typesOf(args)))
	convention := (&function{name: name}).convention()
	if result.kind == voidKind {
		t.emit("call %svoid @%s(%s)", convention, identifier(name), join(t, args))
		return nil
	}
	return t.temporary(result, "call %s%s @%s(%s)", convention, result, identifier(name), join(t, args))
}

// llvm calls one of LLVM's intrinsics whose result is like its first operand.
func (t *translator) llvm(name string, args ...*value) *value {
	return t.intrinsic(args[0].typ, "llvm."+name+"."+overload(args[0].typ), args...)
}

// genISA calls an intrinsic of the graphics dialect, which ignores the types that end a name. So those tell overloads
// apart: the result's, and those of the operands if that is not enough.
func (t *translator) genISA(result *typ, name string, args ...*value) *value {
	name = "llvm.genx.GenISA." + name
	if result.kind != voidKind {
		name += "." + overload(result)
	}
	if !t.mayDeclare(name, result, join(t, typesOf(args))) {
		for _, arg := range args {
			name += "." + overload(arg.typ)
		}
	}
	return t.intrinsic(result, name, args...)
}

// builtIn calls the overload of a __spirv_ function that takes these arguments.
func (t *translator) builtIn(result *typ, name string, args ...*value) *value {
	if strings.HasPrefix(name, "__spirv_ocl_") || result.kind == voidKind {
		return t.intrinsic(result, mangle(name, typesOf(args)), args...)
	}
	return t.intrinsic(result, mangle(name+resultSuffix(result, false), typesOf(args)), args...)
}
