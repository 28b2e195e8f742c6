package builtins

import (
	_ "embed"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// libraryText holds the functions of opencl/, in order of name, with an empty line before each.
//
//go:embed library.ll
var libraryText string

const (
	libraryPrefix = "builtin."
	// relaxedPrefix starts the names in opencl/relaxed.cl.
	relaxedPrefix = "__relaxed_"
)

// LibraryName is the name that the function with this signature has in the library, such as
// builtin.ldexp.float.int. No OpenCL name has dots, so a program's own sin cannot take the place of ours.
func (s Signature) LibraryName() string { return libraryPrefix + s.Name + "." + spell(s.Params, ".") }

// libraryFunction is the text of a function, or empty. It searches the text as it stands, since even
// splitting it would take as long as compiling a small kernel.
func libraryFunction(name string) string {
	const gap = "\n\n"
	_, rest, _ := strings.Cut(libraryText, gap)
	for rest != "" {
		// Try the first function that starts in the second half, or the very first if none does.
		before, start := "", 0
		middle := len(rest) / 2
		if i := strings.Index(rest[middle:], gap); i >= 0 {
			before, start = rest[:middle+i], middle+i+len(gap)
		}
		text, after, _ := strings.Cut(rest[start:], gap)
		switch found := text[strings.IndexByte(text, '@')+1 : strings.IndexByte(text, '(')]; {
		case found == name:
			return text
		case found < name:
			rest = after
		default:
			rest = before
		}
	}
	return ""
}

// A variant is a function of the library, and whether its instructions are marked to round to nearest.
type variant struct {
	name      string
	toNearest bool
}

// load copies a function of the library into the module. It returns nil if there is no such function.
func (l *linker) load(wanted variant) *ir.Func {
	if f, ok := l.loaded[wanted]; ok {
		return f
	}
	original := parsedFunction(wanted.name)
	if original == nil {
		return nil
	}
	f := copyFunction(original)
	f.FloatMode = l.mode
	if wanted.toNearest {
		for v := range f.Instructions {
			v.Mark(ir.ToNearest)
		}
	}
	l.loaded[wanted] = f
	l.add(f)
	return f
}

// nearest is a call like c whose code rounds to nearest in any mode.
func (c *call) nearest() *call { return &call{c.Nearest(), c.linker, c.args, c.result} }

// callLibrary calls the overload of a library function that takes these operands, or returns nil.
// Where there is none for half, it calls the one for float, and so gives a float.
func (c *call) callLibrary(name string, args ...operand) *ir.Value {
	// OpenCL relaxes the bounds of floats alone.
	if c.relaxed && args[0].Type == ir.Float {
		if v := c.nearest().callInMode(relaxedPrefix+name, args...); v != nil {
			return v
		}
	}
	return c.nearest().callInMode(name, args...)
}

// callInMode is callLibrary for a function that is right in every rounding mode, and is to round as c does.
func (c *call) callInMode(name string, args ...operand) *ir.Value {
	signature, values := Signature{Name: name}, c.with(nil, args...).values()
	for _, arg := range args {
		signature.Params = append(signature.Params, numberType(arg.Type, arg.unsigned))
	}
	if f := c.load(variant{signature.LibraryName(), c.ToNearest}); f != nil {
		return c.Call(f, c.flushFor(f, values)...)
	}
	if !isShortFloat(args[0].Type) {
		return nil
	}
	widened := make([]operand, len(args))
	for i, arg := range args {
		widened[i] = arg.holding(c.widenHalf(arg.Value))
	}
	return c.callInMode(name, widened...)
}

// flushFor flushes the subnormal arguments of f, if the mode does and f looks at the bits of floats. Otherwise f
// would find such a number to be zero in one place and not in another.
func (c *call) flushFor(f *ir.Func, args []*ir.Value) []*ir.Value {
	for i, arg := range args {
		if c.Func.FloatMode.Flushes(arg.Type.Scalar()) && readsBits(f) {
			args[i] = c.Binary(ir.OpFMul, arg, ir.ConstFloat(arg.Type, 1))
		}
	}
	return args
}

func readsBits(f *ir.Func) bool {
	for v := range f.Instructions {
		if v.IsIntrinsic(ir.IsFPClass) || v.Op == ir.OpBitcast && v.Args[0].Type.Scalar().IsFloat() {
			return true
		}
	}
	return false
}

// fromLibrary is the built-in that a function of the library implements as it stands.
func fromLibrary(name string) builder {
	return func(c *call) *ir.Value {
		v := c.callLibrary(name, c.args...)
		if v != nil && v.Type.Scalar() == ir.Float && isShortFloat(c.result) && v.Type.Len == c.result.Len {
			return c.Nearest().Cast(ir.OpFPTrunc, v, c.result)
		}
		return v
	}
}
