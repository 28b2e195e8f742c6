package lower

import (
	"strings"

	"github.com/genplay-dev/genplay/core/internal/builtins"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// checkCall says why a call is still there after inlining.
func checkCall(v *ir.Value) *diag.Error {
	if v.Op != ir.OpCall {
		return nil
	}
	switch callee := v.Callee(); {
	case v.Args[0].Op == ir.OpInlineAsm:
		return illegal("inline assembly is not supported")
	case callee == nil:
		return illegal("indirect calls are not supported").WithNote("call the function by name, so that it can be inlined")
	case strings.HasPrefix(callee.Name, "llvm."):
		return illegal("the intrinsic %s is not supported", callee.Name)
	case !callee.Defined():
		return illegal("the function %s is not defined", functionName(callee)).
			WithNote("it is no built-in that genplay has, so the module has to give its body")
	case isRecursive(callee):
		return illegal("recursion is not supported: %s calls itself", functionName(callee)).
			WithNote("every call is inlined, so write it as a loop")
	case callee.Type != v.Aux.(*ir.CallInfo).Type:
		return illegal("this call does not have the type of %s, which is %s", functionName(callee), callee.Type)
	case callee.Type.Variadic:
		return illegal("variadic functions such as %s are not supported", functionName(callee))
	default:
		return illegal("the call of %s could not be inlined", functionName(callee))
	}
}

// functionName spells f as its source did.
func functionName(f *ir.Func) string {
	if signature, mangled := builtins.Demangle(f.Name); mangled {
		return signature.String()
	}
	return "@" + f.Name
}

// isRecursive reports whether f can reach itself by direct calls.
func isRecursive(f *ir.Func) bool {
	reached := map[*ir.Func]bool{}
	for work := []*ir.Func{f}; len(work) > 0; work = work[1:] {
		for v := range work[0].Instructions {
			if callee := v.Callee(); callee != nil && !reached[callee] {
				reached[callee] = true
				work = append(work, callee)
			}
		}
	}
	return reached[f]
}
