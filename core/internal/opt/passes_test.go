package opt_test

import (
	"testing"

	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/opt"
	"github.com/genplay-dev/genplay/core/internal/testkit/irtest"
)

var passes = map[string]func(*ir.Func) bool{
	"expand-gep":              opt.ExpandGEP,
	"mem2reg":                 opt.Mem2Reg,
	"sroa":                    opt.SROA,
	"forward-constant-copies": opt.ForwardConstantCopies,
	"select-from-arrays":      func(f *ir.Func) bool { return opt.SelectFromArrays(f, 64) },
	"infer-address-spaces":    opt.InferAddressSpaces,
	"simplify":                opt.Simplify,
	"simplify-cfg":            opt.SimplifyCFG,
	"cse":                     opt.CSE,
	"dse":                     opt.DSE,
	"dce":                     opt.DCE,
	"rotate-loops":            opt.RotateLoops,
	"unroll-loops":            opt.UnrollLoops,
	"copy-for-exits":          opt.CopyForExits,
	"reduce-strength":         opt.ReduceStrength,
	"form-rotations":          opt.FormRotations,
	"licm":                    opt.LICM,
	"regroup-sums":            opt.RegroupSums,
	"narrow-integers":         opt.NarrowIntegers,
	"divide-by-constants":     opt.DivideByConstants,
}

// sequence has each pass after those that give it the most to do.
var sequence = []string{
	"expand-gep", "mem2reg", "sroa", "infer-address-spaces", "simplify", "simplify-cfg", "cse", "dse", "rotate-loops",
	"simplify", "simplify-cfg", "dce", "unroll-loops", "forward-constant-copies", "select-from-arrays", "narrow-integers",
	"simplify", "form-rotations", "divide-by-constants", "reduce-strength", "regroup-sums", "licm", "cse", "simplify", "dce",
}

// TestFiles follows each pass with DCE, so that the expectations show only what matters.
func TestFiles(t *testing.T) {
	for name, pass := range passes {
		t.Run(name, func(t *testing.T) {
			irtest.Files(t, "testdata/"+name+"/*.txtar", irtest.EachFunc(func(f *ir.Func) {
				pass(f)
				opt.DCE(f)
			}))
		})
	}
}
