package builtins

import (
	_ "embed"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/parser"
)

// libraryText holds the functions of opencl/, in order of name, with an empty line before each.
//
//go:embed library.ll
var libraryText string

const libraryPrefix = "builtin."

// LibraryName is the name that the function with this signature has in the library, such as
// builtin.ldexp.float.int. No OpenCL name has dots, so a program's own sin cannot take the place of ours.
func (s Signature) LibraryName() string { return libraryPrefix + s.Name + "." + spell(s.Params, ".") }

// libraryFunction is the text of a function, or empty. It searches the text as it stands, since even
// splitting it would take as long as compiling a small kernel.
func libraryFunction(name string) string {
	const gap = "\n\n"
	_, rest, _ := strings.Cut(libraryText, gap)
	for rest != "" {
		start := 0
		if i := strings.LastIndex(rest[:len(rest)/2], gap); i >= 0 {
			start = i + len(gap)
		}
		text, after, _ := strings.Cut(rest[start:], gap)
		switch found := text[strings.IndexByte(text, '@')+1 : strings.IndexByte(text, '(')]; {
		case found == name:
			return text
		case found < name:
			rest = after
		default:
			rest = rest[:start]
		}
	}
	return ""
}

// load parses a function of the library into the module. It returns nil if there is no such function.
func (l *linker) load(name string) *ir.Func {
	if f, ok := l.loaded[name]; ok {
		return f
	}
	text := libraryFunction(name)
	if text == "" {
		return nil
	}
	// It calls nothing but intrinsics, so there is nothing to resolve.
	fragment, err := parser.ParseFragment(text, func(string, *ir.Type) *ir.Value { return nil })
	if err != nil {
		panic("in " + name + ": " + err.Error())
	}
	f := fragment.Funcs[0]
	l.loaded[name] = f
	l.add(f)
	return f
}

// callLibrary calls the overload of a library function that takes these operands, or returns nil.
// Where there is none for half, it calls the one for float, and so gives a float.
func (c *call) callLibrary(name string, args ...operand) *ir.Value {
	signature, values := Signature{Name: name}, c.with(nil, args...).values()
	for _, arg := range args {
		signature.Params = append(signature.Params, numberType(arg.Type, arg.unsigned))
	}
	if f := c.load(signature.LibraryName()); f != nil {
		return c.Call(f, values...)
	}
	if args[0].Type.Scalar() != ir.Half {
		return nil
	}
	widened := make([]operand, len(args))
	for i, arg := range args {
		widened[i] = arg.holding(c.widenHalf(arg.Value))
	}
	return c.callLibrary(name, widened...)
}

// fromLibrary is the built-in that a function of the library implements as it stands.
func fromLibrary(name string) builder {
	return func(c *call) *ir.Value {
		v := c.callLibrary(name, c.args...)
		if v != nil && v.Type.Scalar() == ir.Float && v.Type.WithScalar(ir.Half) == c.result {
			return c.Cast(ir.OpFPTrunc, v, c.result)
		}
		return v
	}
}
