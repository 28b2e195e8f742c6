package translate

import (
	"fmt"
	"strconv"
	"sync"

	"github.com/genplay-dev/genplay/core/internal/spirv"
)

// value is what an ID stands for in IR, or something that an instruction makes on the way to its result.
type value struct {
	typ *typ
	// ref is its name, or the whole text of a constant. spelling is its name in SPIR-V.
	ref, spelling string
	// owner is the function that it belongs to, and nil for a constant or a symbol.
	owner *body

	// isNumber marks a constant scalar whose bits are known.
	isNumber bool
	bits     uint64
	// members has those of a constant that lists them, and depth counts the nesting in ref.
	members []*value
	depth   int
	// call is set, in the place of ref, for a constant that in IR only a call can make.
	call *constantCall
	// function is set for the address of one.
	function *function
	// at is set, in the place of ref, for a shader's pointer that is a reference.
	at reference
}

// String is the value as an operand, with its type.
func (v *value) String() string { return v.typ.ir + " " + v.ref }

// A handler translates the instruction at hand.
type handler func(*translator)

type handlers map[spirv.Op]handler

// declarations has the instructions that make a type or a constant.
var declarations func() handlers

// instructions has those that LLVM has a counterpart of. Any other becomes a call.
var instructions func() handlers

// The handlers refer to the tables, so an initializer would be a cycle.
func init() {
	declarations = tableOf(addTypes, addConstants)
	instructions = tableOf(addArithmetic, addConversions, addComposites, addMemory, addControl, addCalls)
}

func tableOf(parts ...func(handlers)) func() handlers {
	return sync.OnceValue(func() handlers {
		table := handlers{}
		for _, add := range parts {
			add(table)
		}
		return table
	})
}

// value returns the value with an ID.
func (t *translator) value(id spirv.ID) *value {
	v := t.values[id]
	switch definition := t.m.Definition(id); {
	case v != nil && v.call != nil:
		return t.makeAtEntry(v)
	case definition.Op == spirv.OpFunction:
		return t.addressOf(id)
	case v == nil && definition.Op == spirv.OpConstantFunctionPointerINTEL:
		// LLVM's translator may write one after the constants that use it.
		user := t.inst
		t.inst = definition
		declarations()[definition.Op](t)
		t.inst = user
		return t.values[id]
	case v != nil && v.typ.kind == voidKind:
		t.fail("%s is void, and has no value", t.spell(id))
	case v != nil && v.at != nil && (v.owner == nil || v.owner == t.f):
		return t.addressOfReference(v)
	case v != nil && v.owner == nil:
		return v
	case v != nil && v.owner == t.f:
		t.noteNamed(id)
		return v
	case v == nil && (definition.Type == 0 || t.isAside(definition)):
		t.fail("%s needs a value, and %s is the result of an %s", t.inst.Op, t.spell(id), definition.Op)
	case t.f == nil:
		t.fail("%s must be a constant or a program-scope variable that is defined before this", t.spell(id))
	}
	t.fail("%s belongs to another function", t.spell(id))
	return nil
}

// noteNamed keeps the instruction that defines id from standing for a value of another name.
func (t *translator) noteNamed(id spirv.ID) {
	if t.isShader {
		t.f.isNamed[id] = true
	}
}

// arg is the value of an operand.
func (t *translator) arg(i int) *value { return t.value(t.inst.Args[i]) }

// typeOrTypeOf reads an operand that the specification makes a type and some compilers a value, or the other way round.
func (t *translator) typeOrTypeOf(i int) *typ {
	if y := t.types[t.inst.Args[i]]; y != nil {
		return y
	}
	return t.arg(i).typ
}

// argOf is the value of an operand that must have some type.
func (t *translator) argOf(i int, y *typ) *value { return t.expect(t.arg(i), y) }

func (t *translator) expect(v *value, y *typ) *value {
	if v.typ.ir == y.ir {
		return v
	}
	wanted := y.spelling
	if wanted == "" {
		wanted = describe(y)
	}
	t.fail("%s needs the type %s here, and %s has %s", t.inst.Op, wanted, v.spelling, v.typ.spelling)
	return nil
}

// describe names a type that the module need not have.
func describe(y *typ) string {
	if y.kind == vectorKind {
		return fmt.Sprintf("of a vector of %d %ss", y.length, openCLName(y.elem))
	}
	return openCLName(y)
}

// kindNames ends the sentence "it must be".
var kindNames = [...]string{boolKind: "a Boolean", intKind: "an integer", floatKind: "a float", pointerKind: "a pointer"}

// scalarArg is the value of an operand that must be a scalar of some kind.
func (t *translator) scalarArg(i int, kind typeKind) *value {
	v := t.arg(i)
	if v.typ.kind != kind {
		t.fail("%s needs %s here, and %s has the type %s", t.inst.Op, kindNames[kind], v.spelling, v.typ.spelling)
	}
	return v
}

// shapedArg is the value of an operand that must be of some kind, and have as many components as a type has.
func (t *translator) shapedArg(i int, kind typeKind, shape *typ) *value {
	v := t.arg(i)
	switch {
	case v.typ.of(kind) && v.typ.lanes() == shape.lanes():
	case shape.kind == vectorKind:
		t.fail("%s needs a vector of %d here, each %s, and %s has the type %s",
			t.inst.Op, shape.length, kindNames[kind], v.spelling, v.typ.spelling)
	default:
		t.scalarArg(i, kind)
	}
	return v
}

// resultType is that of an instruction that must give a value.
func (t *translator) resultType() *typ { return t.sized(t.typ(t.inst.Type)) }

// resultOf is the result's type, which must be of some kind or a vector of that.
func (t *translator) resultOf(kind typeKind) *typ {
	y := t.resultType()
	if !y.of(kind) {
		t.fail("the result of %s must be %s or a vector of them, and not %s", t.inst.Op, kindNames[kind], y.spelling)
	}
	return y
}

// expectResult refuses a result that has another type than the operands give it.
func (t *translator) expectResult(y *typ) {
	if declared := t.typ(t.inst.Type); declared.ir != y.ir {
		t.fail("this %s gives %s, and not %s", t.inst.Op, y.spelling, declared.spelling)
	}
}

// emit writes a line of the function at hand. While a constant is computed, handlers run only for their checks.
func (t *translator) emit(format string, args ...any) {
	if t.f == nil {
		return
	}
	text := &t.f.text
	if t.f.isInPrologue {
		text = &t.f.prologue
	}
	text.WriteString("  ")
	t.write(text, format, args...)
	t.write(text, ", !dbg !%d\n", t.location())
}

// define emits the instruction that gives the result.
func (t *translator) define(format string, args ...any) {
	t.emit("%s = "+format, append([]any{t.local(t.inst.Result)}, args...)...)
}

// temporary emits an instruction on the way to the result. No name in SPIR-V's text has a $.
func (t *translator) temporary(y *typ, format string, args ...any) *value {
	v := &value{typ: y, owner: t.f}
	if t.f != nil {
		t.f.temporaries++
		v.ref = "%$" + strconv.Itoa(t.f.temporaries)
	}
	t.emit("%s = "+format, append([]any{v.ref}, args...)...)
	return v
}

// defineAs makes the result a copy. It is an instruction of its own, since a phi above may have used its name.
func (t *translator) defineAs(v *value) {
	switch v.typ.scalar().kind {
	case boolKind, intKind, floatKind, pointerKind:
		t.defineCast("bitcast", v)
	default:
		t.define("select i1 true, %s, %s", v, v)
	}
}
