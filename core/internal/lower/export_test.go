package lower

import (
	"cmp"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// CheckComputation is CheckLegal for one instruction in IR that the memory passes have not seen.
func CheckComputation(v *ir.Value, t *target.Target) *diag.Error {
	switch v.Op {
	case ir.OpLoad, ir.OpStore, ir.OpGetElementPtr, ir.OpExtractElement, ir.OpInsertElement, ir.OpPtrToInt, ir.OpIntToPtr:
		return checkTypes(v)
	}
	if touches(v, (*ir.Type).IsPointer) {
		return nil
	}
	return cmp.Or(checkTypes(v), legality{t}.checkOperation(v))
}
