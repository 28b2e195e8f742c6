package explicit

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/lean"
)

// Intel's front ends have many more intrinsics than the IR knows: older and newer spellings of one message, and
// operations that a few others make up. The parser leaves those as calls of undefined functions. Expanding them early
// leaves the optimizer and the back end with one form of each. The pass table calls this restate-intrinsics.

// expansion builds the canonical form of a call that has so many arguments. It gives nil if there is no result.
type expansion struct {
	arguments int
	build     func(c *canonicalizer) *ir.Value
}

// canonicalizer is at one call, whose name lacks "llvm.", "genx." and the suffixes for types.
type canonicalizer struct {
	builder
	module *ir.Module
	name   string
	args   []*ir.Value
	result *ir.Type
	// usesLocalMemory says that the module has a pointer to it, which a generic one may then be.
	usesLocalMemory bool
	// caching is what the call asks of the caches.
	caching ir.Caching
}

// CanonicalizeIntrinsics replaces the calls that expansions lists, and the accesses to a buffer by its surface.
func CanonicalizeIntrinsics(m *ir.Module) (changed bool) {
	before := ir.Edits(m.Funcs)
	usesLocalMemory := slices.ContainsFunc(m.Funcs, hasLocalPointer)
	c := &canonicalizer{} // one serves every instruction, which saves an allocation for each
	visit := func(b builder, v *ir.Value) *ir.Value {
		*c = canonicalizer{builder: b, module: m, args: v.Args, result: v.Type, usesLocalMemory: usesLocalMemory}
		if callee := v.Callee(); callee != nil && !callee.Defined() && strings.HasPrefix(callee.Name, "llvm.") {
			c.name = baseName(callee.Name)
			c.args = v.Args[1:]
			return c.expandCall(v)
		}
		return c.withFlatAddresses(v)
	}
	anyReplaced := false
	for _, f := range m.Funcs {
		if f.Defined() && f.ExplicitSIMD() {
			replaced := rewrite(f, visit)
			anyReplaced = anyReplaced || replaced
		}
	}
	if !anyReplaced {
		return ir.Edits(m.Funcs) > before
	}
	// What is built from arguments of the wrong types is wrong too, and has the call's position.
	if err := ir.Verify(m); err != nil {
		err.WithNote("the intrinsic on this line was restated so: check the types of its arguments").Raise()
	}
	return true
}

func hasLocalPointer(f *ir.Func) bool {
	for v := range f.Instructions {
		if slices.ContainsFunc(v.Args, mayBeLocal) {
			return true
		}
	}
	return false
}

// mayBeLocal also looks into constant expressions, which are still there this early.
func mayBeLocal(v *ir.Value) bool {
	return isLocal(v) || v.IsConstant() && slices.ContainsFunc(v.Args, mayBeLocal)
}

// baseName gives "ssavg" for "llvm.genx.ssavg.v8i16.v8i16". A suffix starts with a type's letter and a digit.
func baseName(name string) string {
	for i := range len(name) - 2 {
		letter, digit := name[i+1], name[i+2]
		isType := letter == 'v' || letter == 'i' || letter == 'f' || letter == 'p'
		if name[i] == '.' && (isType && '0' <= digit && digit <= '9' || strings.HasPrefix(name[i+1:], "bf16")) {
			name = name[:i]
			break
		}
	}
	return strings.TrimPrefix(strings.TrimPrefix(name, "llvm."), "genx.")
}

// expandCall leaves an unknown intrinsic for CheckInput to report, if it is still live by then.
func (c *canonicalizer) expandCall(call *ir.Value) *ir.Value {
	how, known := expansions()[c.name]
	if !known {
		return call
	}
	if strings.HasPrefix(c.name, "masked.") && len(c.args) == how.arguments-1 {
		// LLVM 22 made the alignment an attribute. It stood before the mask, which a load's old value follows.
		mask := len(c.args) - 1
		if c.result.Len > 0 {
			mask--
		}
		c.args = slices.Insert(slices.Clone(c.args), mask, constInt(1))
	}
	if len(c.args) != how.arguments {
		diag.Fail(c.Pos, "%s takes %d arguments, not %d", call.Callee().Name, how.arguments, len(c.args))
	}
	for _, arg := range c.args {
		c.require(arg.Type.Scalar().Bits > 0, "scalars and vectors as arguments")
	}
	first := len(c.Block.Instrs)
	built := how.build(c)
	ir.SuggestCaching(c.Block.Instrs[first:], c.caching)
	if built == nil || built.Type == ir.Void {
		c.require(c.result == ir.Void, "no result")
		return nil
	}
	if built.Type != c.result {
		c.refuse("a result of " + built.Type.String())
	}
	return built
}

// refuse fails the compilation, with what the intrinsic needs and lacks.
func (c *canonicalizer) refuse(what string) {
	diag.Fail(c.Pos, "the intrinsic %s needs %s", c.name, what)
}

func (c *canonicalizer) require(ok bool, what string) {
	if !ok {
		c.refuse(what)
	}
}

// constantArg is the value of an argument that must be a constant.
func (c *canonicalizer) constantArg(i int) int {
	if c.args[i].Op != ir.OpConst {
		c.refuse("a constant as argument " + strconv.Itoa(i+1))
	}
	return int(c.args[i].Int())
}

// expansions has the intrinsics by their base names.
var expansions = sync.OnceValue(func() map[string]expansion {
	if lean.Build {
		return nil // or the linker would keep all that is named here
	}
	table := map[string]expansion{}
	add := func(arguments int, build func(*canonicalizer) *ir.Value, names ...string) {
		for _, name := range names {
			table[name] = expansion{arguments, build}
		}
	}
	for _, signs := range [...]string{"ss", "su", "us", "uu"} {
		for _, sat := range [...]string{"", ".sat"} {
			add(2, (*canonicalizer).mixedSigns, signs+"avg"+sat, signs+"shl"+sat, signs+"mul"+sat)
			add(3, (*canonicalizer).mixedSigns, signs+"mad"+sat, signs+"add3"+sat, signs+"dp4a"+sat)
		}
	}
	add(3, synonymOf("ssmad"), "simad")
	add(3, synonymOf("uumad"), "uimad")
	add(3, synonymOf("ssadd3"), "add3")
	add(2, minOrMax(ir.SMin), "smin")
	add(2, minOrMax(ir.SMax), "smax")
	add(2, minOrMax(ir.UMin), "umin")
	add(2, minOrMax(ir.UMax), "umax")
	add(1, (*canonicalizer).bitCount, "cbit")
	add(2, (*canonicalizer).withCarry, "addc", "subb")
	add(1, (*canonicalizer).findBit, "fbl", "ufbh", "sfbh")
	add(3, (*canonicalizer).bitField, "ubfe", "sbfe")
	add(4, (*canonicalizer).bitField, "bfi")
	add(4, (*canonicalizer).truthTable, "bfn")
	add(1, (*canonicalizer).floatOperation, "frc", "ieee.sqrt")
	add(2, (*canonicalizer).floatOperation, "pow", "ieee.div")
	add(3, (*canonicalizer).floatOperation, "lrp")
	add(3, (*canonicalizer).matrixProduct, "dpas.nosrc0")
	add(1, (*canonicalizer).convertAddress, "faddr", "gaddr", "address.convert")
	add(4, (*canonicalizer).fence, "lsc.fence")
	add(1, (*canonicalizer).splitBarrier, "sbarrier")
	add(1, (*canonicalizer).initLocal, "slm.init")
	addMessages(table)
	addMachineLearning(table)
	return table
})

// synonymOf builds another name of one of the mixed operations.
func synonymOf(name string) func(*canonicalizer) *ir.Value {
	return func(c *canonicalizer) *ir.Value {
		c.name = name
		return c.mixedSigns()
	}
}

// matrixProduct is a dpas that adds to zero.
func (c *canonicalizer) matrixProduct() *ir.Value {
	c.require(c.result.IsVector(), "a vector as its result")
	return c.Intrinsic(ir.ThreadMatrixMadPacked, c.result, append([]*ir.Value{ir.Zero(c.result)}, c.args...)...)
}

func (c *canonicalizer) convertAddress() *ir.Value {
	if x := c.args[0]; x.Type.Scalar().IsPointer() {
		return c.Cast(ir.OpPtrToInt, x, c.result)
	}
	return c.Cast(ir.OpIntToPtr, c.args[0], c.result)
}
