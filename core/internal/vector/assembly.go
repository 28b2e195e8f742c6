package vector

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// ExpandAssembly restates inline vISA as IR: for each instruction, region reads, an operation and a region
// write. The interpreter can then run it, and baling puts the instruction together again.
func ExpandAssembly(f *ir.Func, t *target.Target) {
	rewrite(f, func(b builder, v *ir.Value) *ir.Value {
		if v.Op != ir.OpCall || v.Args[0].Op != ir.OpInlineAsm {
			return v
		}
		a := &assembler{builder: b, t: t, variables: map[string]variable{}, numbers: map[string]int64{}}
		return a.expand(v)
	})
}

type assembler struct {
	builder
	t         *target.Target
	variables map[string]variable
	// numbers has the operands that stand in the text as bare numbers.
	numbers map[string]int64
	line    int
}

// variable is a name for the bytes of a vector, from an offset on. An alias shares the vector.
type variable struct {
	current       **ir.Value
	element       *ir.Type
	first, lanes  int
	signed, fixed bool
}

func (a *assembler) fail(format string, args ...any) {
	diag.Fail(a.Pos, "line %d of the assembly: %s", a.line, fmt.Sprintf(format, args...))
}

func (a *assembler) expand(call *ir.Value) *ir.Value {
	asm := call.Args[0].Aux.(*ir.InlineAsm)
	results := []*ir.Type{call.Type}
	if call.Type == ir.Void || call.Type.Kind == ir.StructKind {
		results = call.Type.Fields
	}
	a.bind(asm.Constraints, results, call.Args[1:])
	statements, err := visa.ParseStatements(a.withNumbers(asm.Text))
	if err != nil {
		diag.Fail(a.Pos, "%v", err)
	}
	for _, s := range statements {
		if a.line = s.Line; s.Declares != "" {
			a.declare(s)
		} else {
			a.instruction(s)
		}
	}
	outputs := make([]*ir.Value, len(results))
	for i, t := range results {
		outputs[i] = a.bitcast(*a.variables[operandName(i)].current, t)
	}
	switch {
	case call.Type == ir.Void:
		return nil
	case call.Type.IsAggregate():
		return a.Compose(call.Type, outputs...)
	}
	return outputs[0]
}

func operandName(i int) string { return "$" + strconv.Itoa(i) }

// withNumbers puts each operand that is a bare number in the place of its name.
func (a *assembler) withNumbers(text string) string {
	parts := strings.Split(text, "$")
	for i := 1; i < len(parts); i++ {
		rest := strings.TrimLeft(parts[i], "0123456789")
		if n, ok := a.numbers["$"+strings.TrimSuffix(parts[i], rest)]; ok {
			parts[i] = strconv.FormatInt(n, 10) + rest
		} else {
			parts[i] = "$" + parts[i]
		}
	}
	return strings.Join(parts, "")
}

// bind makes a variable for each operand. Outputs are numbered first.
func (a *assembler) bind(constraints string, results []*ir.Type, args []*ir.Value) {
	list := slices.DeleteFunc(strings.Split(constraints, ","), func(c string) bool { return c == "" || c[0] == '~' })
	if len(list) != len(results)+len(args) {
		diag.Fail(a.Pos, "the assembly has %d constraints for %d outputs and %d inputs", len(list), len(results), len(args))
	}
	for i, constraint := range list {
		code, isOutput := strings.CutPrefix(constraint, "=")
		if isOutput != (i < len(results)) {
			diag.Fail(a.Pos, "the constraint %q is out of place: the first %d, and no others, start with \"=\"", constraint, len(results))
		}
		var x *ir.Value
		if isOutput {
			x = ir.Undef(results[i])
		} else {
			x = args[i-len(results)]
		}
		if tie, err := strconv.Atoi(code); err == nil && !isOutput {
			if tie < 0 || tie >= len(results) || results[tie] != x.Type {
				diag.Fail(a.Pos, "the constraint %q must name an output of the type %s", constraint, x.Type)
			}
			a.variables[operandName(i)] = a.variables[operandName(tie)]
			*a.variables[operandName(tie)].current = a.asVector(x)
			continue
		}
		a.checkConstraint(strings.TrimLeft(code, "&^"), x, isOutput)
		if code == "n" {
			a.numbers[operandName(i)] = x.Int()
		}
		vector := a.asVector(x)
		a.variables[operandName(i)] = variable{&vector, x.Type.Scalar(), 0, x.Type.Lanes(), true, !isOutput}
	}
}

func (a *assembler) checkConstraint(code string, x *ir.Value, isOutput bool) {
	var fits bool
	var wants string
	switch element := x.Type.Scalar(); code {
	case "r", "rw", "a":
		fits, wants = element.IsFloat() || element.IsInt() && slices.Contains([]int{8, 16, 32, 64}, element.Bits), "integers or floats"
	case "cr":
		fits, wants = isPredicate(x.Type), "i1 or a vector of it"
	case "i", "n":
		fits, wants = !isOutput && x.Op == ir.OpConst && element.IsInt() && element.Bits >= 8, "an input that is an integer constant"
	case "F":
		fits, wants = !isOutput && x.Op == ir.OpConst && element.IsFloat(), "an input that is a floating-point constant"
	default:
		diag.Errorf(a.Pos, "there is no constraint %q", code).WithNote("the constraints are r, rw, i, n, F, a, cr and the number of an output").Raise()
	}
	if !fits {
		diag.Fail(a.Pos, "the constraint %q needs %s", code, wants)
	}
}

func elementType(t gen.Type) *ir.Type {
	if t.IsFloat() {
		return [...]*ir.Type{2: ir.Half, 4: ir.Float, 8: ir.Double}[t.Size()]
	}
	return ir.IntType(8 * t.Size())
}

func (a *assembler) declare(s visa.Statement) {
	lanes, err := strconv.Atoi(s.Attributes["num_elts"])
	if err != nil || lanes < 1 || lanes > maxVectorBytes/8 {
		a.fail("num_elts must be from 1 to %d", maxVectorBytes/8)
	}
	v := variable{element: ir.I1, lanes: lanes}
	switch t := visa.TypeNamed(s.Attributes["type"]); {
	case s.Attributes["v_type"] == "G" && t != gen.NoType:
		v.element, v.signed = elementType(t), t.IsSigned()
	case s.Attributes["v_type"] != "P":
		a.fail("only variables of v_type=P, and of v_type=G with a type, are supported")
	}
	undefined := ir.Undef(ir.VectorType(v.element, lanes))
	v.current = &undefined
	if alias, ok := s.Attributes["alias"]; ok {
		name, offset, _ := strings.Cut(strings.Trim(alias, "<>"), ",")
		of, size := a.lookup(strings.TrimSpace(name)), v.element.Size()
		bytes, err := strconv.Atoi(strings.TrimSpace(offset))
		start := of.first*of.element.Size() + bytes
		if err != nil || v.element == ir.I1 || of.element == ir.I1 || bytes < 0 || bytes > of.lanes*of.element.Size()-lanes*size ||
			start%size != 0 || (*of.current).Type.StoreSize()%size != 0 {
			a.fail("the alias %s does not lie on whole elements within %s", s.Declares, name)
		}
		v.current, v.first, v.fixed = of.current, start/size, of.fixed
	}
	a.variables[s.Declares] = v
}

func (a *assembler) lookup(name string) variable {
	v, ok := a.variables[name]
	if !ok {
		a.fail("%s is not declared", name)
	}
	return v
}

// locate gives the whole vector of an operand in its own type, and the operands that spell its region.
// A bare name stands for its elements from the first on, or for its only one in every channel.
func (a *assembler) locate(o visa.TextOperand, lanes int) (v variable, whole *ir.Value, region []*ir.Value) {
	if v = a.lookup(o.Name); v.element == ir.I1 {
		a.fail("%s is a predicate", o.Name)
	}
	r, size := o.Region, v.element.Size()
	if !o.HasRegion {
		r = gen.Region{V: uint8(min(v.lanes-1, 1)), W: 1}
	}
	first := o.Row*a.t.GRFBytes/size + o.Column
	if r.W = min(r.W, uint8(lanes)); lanes%int(r.W) != 0 || first+r.Index(lanes-1) >= v.lanes {
		a.fail("the region lies outside the %d elements of %s, or its width does not divide %d", v.lanes, o.Name, lanes)
	}
	whole = a.bitcast(*v.current, ir.VectorType(v.element, (*v.current).Type.StoreSize()/size))
	number := func(n uint8) *ir.Value { return ir.ConstInt(ir.I32, int64(n)) }
	return v, whole, []*ir.Value{number(r.V), number(r.W), number(r.H), byteOffset(whole, v.first+first), ir.Undef(ir.I32)}
}

// typed is a value, with the signedness that its operand has.
type typed struct {
	*ir.Value
	signed bool
}

func (a *assembler) source(o visa.TextOperand, lanes int) typed {
	if o.Type.IsVector() {
		return typed{a.unpack(o, lanes), o.Type.IsSigned()}
	}
	if o.Name == "" {
		return typed{ir.ConstBits(ir.VectorType(elementType(o.Type), lanes), o.Bits), o.Type.IsSigned()}
	}
	v, whole, region := a.locate(o, lanes)
	return typed{a.Intrinsic(regionIntrinsic(ir.ReadRegionI, v.element), ir.VectorType(v.element, lanes), append([]*ir.Value{whole}, region...)...), v.signed}
}

// unpack gives the elements of a vector immediate: eight integers of four bits, or four floats of eight.
func (a *assembler) unpack(o visa.TextOperand, lanes int) *ir.Value {
	if most := 16 / o.Type.Size(); lanes > most {
		a.fail("an immediate of the type %s has %d elements, not %d", o.Type, most, lanes)
	}
	members := make([]*ir.Value, lanes)
	for i := range members {
		switch nibble := int64(o.Bits >> (4 * i) & 15); o.Type {
		case gen.UV:
			members[i] = ir.ConstInt(ir.I16, nibble)
		case gen.V:
			members[i] = ir.ConstInt(ir.I16, (nibble^8)-8)
		default:
			members[i] = floatOf(ir.Float, byteFloat(uint8(o.Bits>>(8*i))))
		}
	}
	return ir.NewConstant(ir.OpAggregate, ir.VectorType(members[0].Type, lanes), members...)
}

// byteFloat reads a sign, three bits of exponent with a bias of 3, and four of fraction.
func byteFloat(bits uint8) float64 {
	size := 0.0
	if bits<<1 != 0 {
		size = math.Ldexp(1+float64(bits&15)/16, int(bits>>4&7)-3)
	}
	return math.Copysign(size, float64(int8(bits)))
}

func (a *assembler) writable(name string, v variable) **ir.Value {
	if v.fixed {
		a.fail("%s is an input: tie it to an output to write it", name)
	}
	return v.current
}

func (a *assembler) instruction(s visa.Statement) {
	mnemonic, condition, _ := strings.Cut(s.Mnemonic, ".")
	form, known := assemblyForms()[mnemonic]
	switch {
	case !known || (mnemonic == "cmp") != (condition != ""):
		a.fail("the instruction %s is not supported", s.Mnemonic)
	case len(s.Operands) != 1+form.sources:
		a.fail("%s takes %d operands, not %d", mnemonic, 1+form.sources, len(s.Operands))
	case s.Predicate == "" && mnemonic == "sel", s.Predicate != "" && mnemonic == "cmp":
		a.fail("sel needs a predicate, and cmp takes none")
	case s.Operands[0].Name == "" || s.Operands[0].Mod != 0:
		a.fail("the destination must be a variable with no modifier")
	}
	mask, to := a.mask(s), s.Operands[0]
	switch dst := a.lookup(to.Name); {
	case dst.element == ir.I1 && mnemonic == "cmp":
		a.writePredicate(s, a.comparison(s, condition))
	case dst.element == ir.I1 || mnemonic == "setp":
		a.writePredicate(s, a.predicateLogic(s, form))
	case mnemonic == "cmp":
		ones := a.Cast(ir.OpSExt, a.comparison(s, condition), ir.VectorType(ir.IntType(dst.element.Bits), s.ExecSize))
		a.assign(to, a.bitcast(ones, ones.Type.WithScalar(dst.element)), mask)
	case mnemonic == "sel":
		a.assign(to, a.operate(s, form, dst, mask), ir.ConstBool(true))
	case form.bitwise:
		a.bitwise(s, dst, mask)
	default:
		a.assign(to, a.operate(s, form, dst, mask), mask)
	}
}

func (a *assembler) assign(to visa.TextOperand, x, mask *ir.Value) {
	v, whole, region := a.locate(to, x.Type.Len)
	*a.writable(to.Name, v) = a.Intrinsic(regionIntrinsic(ir.WriteRegionI, v.element), whole.Type, slices.Concat([]*ir.Value{whole, x}, region, []*ir.Value{mask})...)
}
