package explicit

import (
	"slices"
	"sync"

	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/lean"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// assemblyForm is the IR for a vISA instruction: an operation or else an intrinsic, for integers and for floats. With
// neither it refuses those types, unless it only moves or chooses a source, is bitwise, or has a case in operate.
type assemblyForm struct {
	sources                int
	integer, float         ir.Op
	integerCall, floatCall ir.Intrinsic
	moves, bitwise         bool
}

func (f assemblyForm) isLogic() bool {
	return f.integer == ir.OpAnd || f.integer == ir.OpOr || f.integer == ir.OpXor
}

func (f assemblyForm) isShift() bool { return ir.OpShl <= f.integer && f.integer <= ir.OpAShr }

func hasModifier(s visa.Statement) bool {
	return slices.ContainsFunc(s.Operands, func(o visa.TextOperand) bool { return o.Mod != 0 })
}

var assemblyForms = sync.OnceValue(func() map[string]assemblyForm {
	if lean.Build {
		return nil // or the linker would keep all that is named here
	}
	forms := map[string]assemblyForm{
		"mov":  {sources: 1, moves: true},
		"sel":  {sources: 2, moves: true},
		"cmp":  {sources: 2, moves: true},
		"add":  {sources: 2, integer: ir.OpAdd, float: ir.OpFAdd},
		"mul":  {sources: 2, integer: ir.OpMul, float: ir.OpFMul},
		"mad":  {sources: 3, integer: ir.OpMul, floatCall: ir.FMA},
		"min":  {sources: 2, integerCall: ir.SMin, floatCall: ir.MinNum},
		"max":  {sources: 2, integerCall: ir.SMax, floatCall: ir.MaxNum},
		"add3": {sources: 3, integer: ir.OpAdd},
		"avg":  {sources: 2, integer: ir.OpAdd},
		"not":  {sources: 1, integer: ir.OpXor},
		"and":  {sources: 2, integer: ir.OpAnd},
		"or":   {sources: 2, integer: ir.OpOr},
		"xor":  {sources: 2, integer: ir.OpXor},
		"shl":  {sources: 2, integer: ir.OpShl},
		"shr":  {sources: 2, integer: ir.OpLShr},
		"asr":  {sources: 2, integer: ir.OpAShr},
		"frc":  {sources: 1},
		"pow":  {sources: 2},
		"setp": {sources: 1},
	}
	for name, n := range map[string]int{
		"cbit": 1, "lzd": 1, "fbl": 1, "fbh": 1, "bfrev": 1, "rol": 2, "ror": 2, "mulh": 2, "bfe": 3, "bfi": 4,
		"addc": 3, "subb": 3, // a carry counts as a source
	} {
		forms[name] = assemblyForm{sources: n, bitwise: true}
	}
	for _, name := range [...]string{"rndd", "rndu", "rndz", "rnde", "inv", "sqrt", "rsqrt", "exp", "log", "sin", "cos"} {
		forms[name] = assemblyForm{sources: 1, floatCall: ir.GenXSynonyms()[name]}
	}
	return forms
})

// conditions has the predicates for each suffix of cmp. With a NaN only "ne" holds.
var conditions = [...]struct {
	suffix        string
	signed, float ir.Pred
}{
	{"eq", ir.EQ, ir.FOEQ}, {"ne", ir.NE, ir.FUNE},
	{"gt", ir.SGT, ir.FOGT}, {"ge", ir.SGE, ir.FOGE},
	{"lt", ir.SLT, ir.FOLT}, {"le", ir.SLE, ir.FOLE},
}

func (a *assembler) comparison(s visa.Statement, suffix string) *ir.Value {
	for _, condition := range conditions {
		if condition.suffix != suffix {
			continue
		}
		srcs, signed := a.operands(s, assemblyForm{}, 8, true)
		pred := condition.signed
		if srcs[0].Type.Elem.IsFloat() {
			pred = condition.float
		} else if !signed {
			pred = pred.Unsigned()
		}
		return a.Compare(pred, srcs[0], srcs[1])
	}
	a.fail("there is no condition %q", suffix)
	return nil
}

// operate computes an instruction's result in the type of dst.
func (a *assembler) operate(s visa.Statement, form assemblyForm, dst variable, mask *ir.Value) *ir.Value {
	bits := dst.element.Bits
	if form.isShift() { // a count has five bits even for a word
		bits = max(bits, 32)
	}
	ordered := s.Saturate || s.Mnemonic == "avg" || form.integerCall != 0 || dst.element.IsFloat()
	srcs, signed := a.operands(s, form, bits, ordered)
	x, t := srcs[0], srcs[0].Type
	switch isFloat := t.Elem.IsFloat(); {
	case s.Mnemonic == "mov": // it only converts
	case isFloat != dst.element.IsFloat():
		a.fail("only mov converts between integers and floats")
	case form.moves:
		x = a.Select(mask, x, srcs[1])
	case isFloat && form.float != 0:
		x = a.Binary(form.float, x, srcs[1])
	case isFloat && form.floatCall != 0 && (t.Elem != ir.Double || form.sources > 1): // no rounding or math on doubles
		x = a.Intrinsic(form.floatCall, t, srcs...)
	case isFloat && (s.Mnemonic == "frc" || s.Mnemonic == "pow" && t.Elem != ir.Double):
		x = (&canonicalizer{builder: a.builder, name: s.Mnemonic, args: srcs}).floatOperation()
	case isFloat || form.integer == 0 && form.integerCall == 0:
		a.fail("%s does not take %s", s.Mnemonic, t.Elem)
	case form.integerCall != 0 && signed:
		x = a.Intrinsic(form.integerCall, t, srcs...)
	case form.integerCall != 0: // the unsigned form of min or max
		x = a.Intrinsic(form.integerCall-ir.SMin+ir.UMin, t, srcs...)
	case s.Mnemonic == "avg":
		x = a.average(x, srcs[1], signed)
	case s.Saturate && s.Mnemonic == "add":
		return a.Intrinsic(withSigns(ir.MixedAddSatSS, dst.signed, signed), t.WithScalar(dst.element), srcs...)
	case s.Saturate:
		a.fail("%s.sat is not supported on these integers", s.Mnemonic)
	case s.Mnemonic == "not":
		x = a.Not(x)
	case form.sources == 3:
		x = a.Binary(ir.OpAdd, a.Binary(form.integer, x, srcs[1]), srcs[2])
	case form.isShift(): // and six if the destination or the shifted source has 64
		x = a.Binary(form.integer, x, a.BinaryInt(ir.OpAnd, srcs[1], int64(t.Elem.Bits-1)))
	default:
		x = a.Binary(form.integer, x, srcs[1])
	}
	return a.convertResult(typed{x, signed}, dst, s.Saturate)
}

// withSigns picks an intrinsic from its family of four, whose order is SS, SU, US, UU. It undoes Intrinsic.Mixed.
func withSigns(family ir.Intrinsic, signedResult, signedOperands bool) ir.Intrinsic {
	if !signedResult {
		family += 2
	}
	if !signedOperands {
		family++
	}
	return family
}

// convertResult converts as a write to dst does. From a float to an integer, that always saturates.
func (a *assembler) convertResult(result typed, dst variable, saturate bool) *ir.Value {
	x, t := result.Value, result.Type.WithScalar(dst.element)
	switch from, to := x.Type.Elem, dst.element; {
	case from.IsInt() && to.IsInt() && saturate:
		return a.Intrinsic(withSigns(ir.MixedTruncSatSS, dst.signed, result.signed), t, x)
	case from.IsInt() && to.IsInt():
		return a.extend(x, to, result.signed)
	case to.IsInt() && dst.signed:
		return a.Intrinsic(ir.FPToSISat, t, x)
	case to.IsInt():
		return a.Intrinsic(ir.FPToUISat, t, x)
	case from.IsInt() && result.signed:
		x = a.Cast(ir.OpSIToFP, x, t)
	case from.IsInt():
		x = a.Cast(ir.OpUIToFP, x, t)
	case from.Bits < to.Bits:
		x = a.Cast(ir.OpFPExt, x, t)
	default:
		x = a.Cast(ir.OpFPTrunc, x, t)
	}
	if saturate {
		return a.Intrinsic(ir.Saturate, t, x)
	}
	return x
}
