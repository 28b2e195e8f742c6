package builtins

import (
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// LibraryCalls replaces the operations that t has no instruction for by calls into the library,
// which it links. Integers of more than 64 bits are left alone, and so are operations on vectors in the
// functions of keepVectors, for a later pass that widens the code for one element.
//
// Runs after the optimizer, which knows more about a division than about the code that does one.
// By then dead code is gone, so this is also where built-ins that cannot work are refused.
func LibraryCalls(m *ir.Module, t *target.Target, keepVectors []*ir.Func) (changed bool) {
	before := ir.Edits(m.Funcs)
	l := newLinker(m)
	for i := 0; i < len(m.Funcs); i++ { //nolint:intrange // the list grows: what is linked may need the library too
		f := m.Funcs[i]
		l.linkCalls(f) // for SPIR-V's operands that only now are constants
		if needsLibrary(f, t) {
			f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
				build := replacement(v, t)
				if build == nil || v.Type.IsVector() && slices.Contains(keepVectors, f) {
					return v
				}
				l.relaxed = v.Flags.Has(ir.ApproxFunc)
				c := &call{Builder: b, linker: l, result: v.Type}
				for _, arg := range v.Args {
					c.args = append(c.args, signed(arg))
				}
				return elementwise(build)(c)
			})
		}
	}
	return ir.Edits(m.Funcs) > before
}

// NeedsLibrary reports whether LibraryCalls would replace v.
func NeedsLibrary(v *ir.Value, t *target.Target) bool { return replacement(v, t) != nil }

// needsLibrary reports whether LibraryCalls would change f. On the way it refuses the calls that cannot work.
func needsLibrary(f *ir.Func, t *target.Target) (needs bool) {
	for v := range f.Instructions {
		if callee := v.Callee(); callee != nil && !callee.Defined() {
			refuse(callee.Name, v.Pos)
		}
		needs = needs || replacement(v, t) != nil
	}
	return needs
}

// refusals lists the features that need a runtime on the device, by parts of their functions' names.
var refusals = [...]struct {
	feature string
	parts   []string
}{
	{"pipes are", []string{
		"read_pipe", "write_pipe", "get_pipe_", "is_valid_reserve_id", "ReadPipe", "WritePipe", "PipePackets",
	}},
	{"device-side enqueue is", []string{
		"enqueue_kernel", "enqueue_marker", "get_default_queue", "ndrange_", "__get_kernel_", "retain_event", "release_event",
		"create_user_event", "is_valid_event", "set_user_event_status", "capture_event_profiling_info",
		"EnqueueKernel", "EnqueueMarker", "GetDefaultQueue", "BuildNDRange",
	}},
}

func refuse(name string, pos diag.Pos) {
	if signature, ok := Demangle(name); ok {
		name = signature.Name
	} else if !strings.HasPrefix(name, "__") {
		return
	}
	for _, refusal := range refusals {
		for _, part := range refusal.parts {
			if strings.Contains(name, part) {
				diag.Errorf(pos, "%s not supported", refusal.feature).
					WithNote("%s needs a runtime on the device, which genplay does not have", name).Raise()
			}
		}
	}
}

// libraryIntrinsics names the library's function for each intrinsic that no target has.
var libraryIntrinsics = [ir.NumIntrinsics]string{
	ir.Sqrt: "sqrt", ir.Sin: "sin", ir.Cos: "cos", ir.Tan: "tan", ir.Round: "round", ir.Pow: "pow",
	ir.Exp: "exp", ir.Exp2: "exp2", ir.Exp10: "exp10", ir.Log: "log", ir.Log2: "log2", ir.Log10: "log10",
	ir.PowI: "pown", ir.Ldexp: "ldexp",
}

// roundingIntrinsics does the same for those that the hardware has for float alone.
var roundingIntrinsics = [ir.NumIntrinsics]string{
	ir.Floor: "floor", ir.Ceil: "ceil", ir.Trunc: "trunc", ir.Rint: "rint", ir.NearbyInt: "rint", ir.RoundEven: "rint",
}

// replacement gives the code for one element of v, or nil if v may stay.
func replacement(v *ir.Value, t *target.Target) builder {
	scalar := v.Type.Scalar()
	isLong := func(integer *ir.Type) bool { return integer.Bits > 32 && integer.Bits <= 64 }
	emulated := func(integer *ir.Type) bool { return isLong(integer) && !t.HasInt64Add }
	switch v.Op {
	case ir.OpFDiv:
		return floatDivision(v, t)
	case ir.OpFRem:
		return fromLibrary("fmod")
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		if scalar.Bits <= 64 && (scalar.Bits > 32 || !t.HasIntegerDivide) {
			return integerDivision(v.Op)
		}
	case ir.OpFPTrunc:
		if scalar == ir.Half && v.Args[0].Type.Scalar() == ir.Double {
			return doubleToHalf
		}
	case ir.OpSIToFP, ir.OpUIToFP:
		if emulated(v.Args[0].Type.Scalar()) {
			return longToFloat(v.Op == ir.OpUIToFP)
		}
	case ir.OpFPToSI, ir.OpFPToUI:
		if emulated(scalar) {
			return floatToLong(conversion{unsigned: v.Op == ir.OpFPToUI})
		}
	case ir.OpIntrinsic:
		switch id := v.Intrinsic(); {
		case (id == ir.FPToSISat || id == ir.FPToUISat) && isLong(scalar) && !t.HasInt64:
			return floatToLong(conversion{unsigned: id == ir.FPToUISat, saturate: true})
		case id == ir.Sqrt && v.MustRoundCorrectly():
			return correctRoot
		case id == ir.PowI || id == ir.Ldexp:
			return withIntExponent(libraryIntrinsics[id])
		case libraryIntrinsics[id] != "":
			return fromLibrary(libraryIntrinsics[id])
		case roundingIntrinsics[id] != "" && scalar != ir.Float:
			return fromLibrary(roundingIntrinsics[id])
		}
	}
	return nil
}

func integerDivision(op ir.Op) builder {
	name, like := "__divide", operand{unsigned: op == ir.OpUDiv || op == ir.OpURem}
	if op == ir.OpURem || op == ir.OpSRem {
		name = "__modulo"
	}
	return func(c *call) *ir.Value {
		wide := ir.IntType(ir.AlignUp(c.result.Bits, 32))
		for i, arg := range c.args {
			c.args[i] = like.holding(c.Resize(pick(like, ir.OpSExt, ir.OpZExt), arg.Value, wide))
		}
		return c.Cast(ir.OpTrunc, c.callLibrary(name, c.args...), c.result)
	}
}

// doubleToHalf goes by way of a float that the library chooses so that rounding twice gives what rounding once would.
func doubleToHalf(c *call) *ir.Value {
	x := c.args[0].Value
	if mode := c.Func.FloatMode; mode.FlushFloat && mode.Rounding != ir.NearestEven {
		// The float on the way must not be flushed, since the half may yet round away from zero.
		const farBelowHalf = 0x1p-100
		tiny := c.Binary(ir.OpAnd, c.compareMagnitude(ir.FOGT, x, 0), c.compareMagnitude(ir.FOLT, x, farBelowHalf))
		x = c.Select(tiny, c.Intrinsic(ir.CopySign, x.Type, ir.ConstFloat(x.Type, farBelowHalf), x), x)
	}
	return c.Cast(ir.OpFPTrunc, c.callInMode("__float_for_half", signed(x)), ir.Half)
}

// longToFloat reaches half by way of float, which is exact for all that half can hold.
func longToFloat(isUnsigned bool) builder {
	like := operand{unsigned: isUnsigned}
	return func(c *call) *ir.Value {
		name := "__float_from"
		if c.result == ir.Double {
			name = "__double_from"
		}
		x := c.Resize(pick(like, ir.OpSExt, ir.OpZExt), c.args[0].Value, ir.I64)
		return c.Cast(ir.OpFPTrunc, c.callInMode(name, like.holding(x)), c.result)
	}
}

func floatToLong(how conversion) builder {
	like := operand{unsigned: how.unsigned}
	name := pick(like, "__long_from", "__ulong_from")
	if how.saturate {
		name += "_saturated"
	}
	return func(c *call) *ir.Value {
		return how.betweenIntegers(c, like.holding(c.callInMode(name, c.args[0])), c.result)
	}
}

// withIntExponent calls a function whose second operand is an int, where LLVM allows any width.
func withIntExponent(name string) builder {
	return func(c *call) *ir.Value {
		c.args[1].Value = conversion{saturate: true}.betweenIntegers(c, c.args[1], ir.I32)
		return fromLibrary(name)(c)
	}
}
