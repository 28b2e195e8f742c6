// Package pipeline holds the table of passes, and the driver that walks it.
package pipeline

import (
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// Pass is one step of the compiler that reads and writes IR.
type Pass struct {
	Name string
	// Doc is one sentence on what the pass does.
	Doc string
	// A pass has one of these. Func is called for each function that has a body.
	Module func(u *Unit)
	Func   func(u *Unit, f *ir.Func)
}

// Passes lists the IR passes in the order in which they run. A pass may appear more than once.
var Passes = []*Pass{
	// Target-independent optimization.

	// Types and operations that the target lacks.

	// Memory.

	// Integer widths, and the last clean-up.
}
