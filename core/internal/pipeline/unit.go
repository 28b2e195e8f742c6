package pipeline

import (
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// Options says what to compile for.
type Options struct {
	Target *target.Target
	// SIMD forces a width. With 0 each kernel gets the widest that fits in registers.
	SIMD int
	// Kernel, if not empty, is the only one to make code for.
	Kernel string
}

// Unit is a module on its way through the passes, with what they have made of it so far.
type Unit struct {
	Options
	Module  *ir.Module
	Buffers []*program.Buffer
	// Remarks explains the decisions of the passes that have run, in order.
	Remarks []diag.Remark
}

// Run applies the pass. A fault in the input is raised with diag.Fail.
func (p *Pass) Run(u *Unit) {
	if p.Module != nil {
		p.Module(u)
		return
	}
	for _, f := range u.Module.Funcs {
		if f.Defined() {
			p.Func(u, f)
		}
	}
}
