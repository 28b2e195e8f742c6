// Package builtins defines OpenCL's built-in functions.
//
// Algorithms are written once, for scalars, in the OpenCL C under opencl/, and reach the compiler
// as the generated library.ll. All that is mere pattern is built here from a function's signature:
// vector and address-space overloads, half by way of float, conversions, loads, atomics and so on.
// Linking points each call at a small function of that kind, which may call into the library.
//
// The algorithms assume rounding to nearest even. In a kernel of another mode their instructions are
// marked to round so all the same, and only what IEEE 754 defines in each mode follows the kernel's.
package builtins

import (
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

//go:generate go run ./generate

// Link defines the built-ins that m calls, and expands the rarer of LLVM's intrinsics.
// A function that m defines is left alone, and so is one
// that is unknown, or that is declared with types that no overload has.
func Link(m *ir.Module) (changed bool) {
	before := ir.Edits(m.Funcs)
	l := newLinker(m)
	l.readVariables()
	l.expandMatrices()
	anyExpanded := false
	makesHeaders := slices.ContainsFunc(m.Funcs, func(f *ir.Func) bool { return strings.HasSuffix(f.Name, headerName) })
	for _, f := range m.Funcs {
		if !f.Library {
			l.site = site{}
			expanded := l.expandIntrinsics(f)
			anyExpanded = anyExpanded || expanded
			l.linkPrintf(f)
			l.linkAsserts(f)
			if makesHeaders {
				l.giveHeadersStorage(f)
			}
			l.linkCalls(f)
		}
	}
	if anyExpanded {
		// What is built from operands of the wrong types is wrong too, and has the call's position.
		if err := ir.Verify(m); err != nil {
			err.WithNote("the intrinsic on this line was expanded so: check the types of its operands").Raise()
		}
	}
	return ir.Edits(m.Funcs) > before
}

type linker struct {
	module *ir.Module
	// loaded remembers the answers of load, and defined those of define.
	loaded  map[variant]*ir.Func
	defined map[string]*ir.Func
	// taken holds the names of the module's functions.
	taken map[string]bool
	// strings has the literals that were added for asserts.
	strings map[string]*ir.Value
	// mode stands for those of all the module's functions, since any of them may call what is linked.
	mode ir.FloatMode
	// underWideKernels has what the kernels with wide sub-groups reach. It is found when it is first needed.
	underWideKernels map[*ir.Func]bool
	site
}

// site is what a definition depends on besides the call's constants, and what it finds wrong with them.
type site struct {
	// caching is the policy of the built-in's accesses.
	caching ir.Caching
	// subGroup is the number of work-items that share a 2D block.
	subGroup int
	// relaxed says that the call has the flag afn, which allows an approximation.
	relaxed bool
	// refusal says why a built-in that exists cannot be had so.
	refusal string
}

func newLinker(m *ir.Module) *linker {
	l := &linker{module: m, loaded: map[variant]*ir.Func{}, defined: map[string]*ir.Func{}, taken: map[string]bool{}}
	l.strings = map[string]*ir.Value{}
	for _, f := range m.Funcs {
		l.taken[f.Name] = true
		l.mode = l.mode.Stricter(f.FloatMode)
	}
	return l
}

// add puts a function of ours in the module.
func (l *linker) add(f *ir.Func) {
	for l.taken[f.Name] {
		f.Name += "_"
	}
	f.Library, f.Linkage = true, ir.Internal
	l.taken[f.Name] = true
	l.module.Funcs = append(l.module.Funcs, f)
}

// linkCalls points each call of a built-in at a definition. Many operands select what a built-in
// does: a dimension, a fence's flags, a scope. So each choice of int constants gets its own.
func (l *linker) linkCalls(f *ir.Func) {
	for v := range f.Instructions {
		callee := v.Callee()
		if callee == nil || callee.Defined() || callee.Type.Variadic || v.Aux.(*ir.CallInfo).Type != callee.Type {
			continue
		}
		name := libraryPrefix + callee.Name
		for _, arg := range v.Args[1:] {
			name += "."
			if isSelector(arg) {
				name += strconv.FormatUint(arg.Imm, 10)
			}
		}
		name = strings.TrimRight(name, ".")
		l.site = site{caching: v.Caching(), subGroup: usualSubGroup, relaxed: v.Flags.Has(ir.ApproxFunc)}
		if l.relaxed {
			name += ".relaxed"
		}
		if l.caching != ir.DefaultCaching {
			name += ".cache" + strconv.Itoa(int(l.caching))
		}
		if dependsOnSubGroup(callee.Name) && l.runsInWideSubGroups(f) {
			name, l.subGroup = name+".wide", wideSubGroup
		}
		definition, known := l.defined[name]
		if !known {
			definition = l.define(name, callee, v.Args[1:])
			l.defined[name] = definition
		}
		l.noteRefusal(callee)
		if definition != nil {
			v.SetArg(0, definition.Address)
		}
	}
}

// noteRefusal leaves the reason for a later pass to report, since the call may yet prove dead.
func (l *linker) noteRefusal(callee *ir.Func) {
	if l.refusal != "" {
		callee.Attrs = append(slices.Clip(callee.Attrs), ir.Attr{Key: RefusalAttr, Value: l.refusal, Quoted: true})
	}
}

// RefusalAttr on a declaration says why a call of this built-in was left undefined.
const RefusalAttr = "gen-refused"

// refuse is what a builder returns for operands that the function does not allow.
func (c *call) refuse(why string) *ir.Value {
	c.refusal = why
	return nil
}

// A kernel that moves 2D blocks gets the first of these sizes of sub-group, unless it requires the second.
const (
	usualSubGroup = 16
	wideSubGroup  = 32
)

func dependsOnSubGroup(name string) bool {
	return strings.Contains(name, "2DBlock") || strings.Contains(name, "2d_block") || strings.Contains(name, "subgroup_block")
}

// runsInWideSubGroups reports whether a kernel that requires those may reach f.
func (l *linker) runsInWideSubGroups(f *ir.Func) bool {
	if f.Kernel {
		return subGroupOf(f) == wideSubGroup
	}
	if l.underWideKernels == nil {
		l.underWideKernels = map[*ir.Func]bool{}
		wide := slices.DeleteFunc(l.module.Kernels(), func(kernel *ir.Func) bool { return subGroupOf(kernel) != wideSubGroup })
		for _, reached := range analysis.Calls(l.module).Reachable(wide...) {
			l.underWideKernels[reached] = true
		}
	}
	return l.underWideKernels[f]
}

// isSelector reports whether v is a constant that may choose what a built-in does.
func isSelector(v *ir.Value) bool { return v.Op == ir.OpConst && v.Type == ir.I32 }

// define makes a function that does what a call of declaration does with these arguments, or returns nil.
func (l *linker) define(name string, declaration *ir.Func, args []*ir.Value) *ir.Func {
	signature, ok := signatureOf(declaration)
	if len(args) == len(signature.Params)+1 && declaration.Params[0].ParamAttrs().StructRet != nil {
		// A mangled name leaves out the pointer through which a struct is returned.
		signature.Params = append([]Type{{Pointer: true}}, signature.Params...)
	}
	if !ok || len(signature.Params) != len(args) {
		return nil
	}
	f := ir.NewFunc(name, declaration.Type)
	f.FloatMode = l.mode
	c := &call{Builder: ir.NewBuilder(f.NewBlock("entry"), diag.Pos{}), linker: l, result: f.Type.Elem}
	for i, t := range signature.Params {
		arg := operand{Value: f.Params[i], unsigned: t.Unsigned}
		if isSelector(args[i]) {
			arg.Value = args[i]
		}
		if t.Pointer {
			arg.pointee = t.Number
		} else if t.Number != nil && t.Number != arg.Type {
			return nil
		}
		c.args = append(c.args, arg)
	}
	invoke := func(c *call) *ir.Value { return c.invokeDeclared(signature) }
	if build := findByDeclaration(declaration); build != nil {
		invoke = func(c *call) *ir.Value { return c.checkResult(build(c)) }
	}
	switch value := invoke(c); value {
	case nil:
		return nil
	case done:
		c.Emit(ir.OpRet, ir.Void)
	default:
		c.Emit(ir.OpRet, ir.Void, value)
	}
	f.SuggestCaching(l.caching)
	l.add(f)
	return f
}

// signatureOf reads a declaration's name, in whichever way it is spelled.
func signatureOf(f *ir.Func) (Signature, bool) {
	switch {
	case strings.HasPrefix(f.Name, igcPrefix):
		return igcSignature(f), true
	case strings.HasPrefix(f.Name, "__"), strings.HasPrefix(f.Name, "intel_"), findByDeclaration(f) != nil:
		return Signature{f.Name, make([]Type, len(f.Params))}, true
	}
	signature, ok := Demangle(f.Name)
	if name := spirvInstruction(f); !ok && name != "" {
		// SYCL declares some as templates, of which only the name matters.
		return Signature{spirvPrefix + name, make([]Type, len(f.Params))}, true
	}
	return signature, ok
}
