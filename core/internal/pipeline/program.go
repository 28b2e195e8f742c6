package pipeline

import (
	"errors"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/zebin"
)

// Program encodes the kernels, and returns all that a driver loads.
func (u *Unit) Program() (*program.Program, *diag.Error) {
	p := &program.Program{Target: u.Target, Buffers: u.Buffers, Layout: u.StageSettings.Layout}
	return p, u.protect(func() {
		u.step = "encode"
		p.Undefined = u.undefined()
		p.Functions = u.functionAddresses()
		for _, k := range u.Kernels {
			k.encode()
			p.Kernels = append(p.Kernels, k.Kernel)
		}
	})
}

// Unresolved reports the first variable that keeps a kernel of p from being loaded by itself, if any does.
func (u *Unit) Unresolved(p *program.Program, k *program.Kernel) *diag.Error {
	needed := map[string]bool{}
	need := func(relocations []program.Relocation) {
		for _, r := range relocations {
			needed[r.Symbol] = true
		}
	}
	for _, code := range p.CodeOf(k) {
		need(code.Relocations)
	}
	for _, buffer := range p.Buffers {
		need(buffer.Relocations)
	}
	for _, g := range u.Layout.Externals {
		if needed[g.Name] {
			return diag.Errorf(g.Pos, "@%s is defined in another module", g.Name).
				WithNote("to run %s, give the variable a value here", k.Name)
		}
	}
	return nil
}

func (u *Unit) undefined() (names []string) {
	for _, g := range u.Layout.Externals {
		names = append(names, g.Name)
	}
	return names
}

// functionAddresses defines the symbols of the functions whose addresses are taken, or returns nil.
//
// Each kernel calls its own copy of a function, but a pointer must mean the same to all of them.
// Since it is only ever compared, it leads to a marker in the program's shared code, which nothing runs.
func (u *Unit) functionAddresses() *program.Kernel {
	shared := &program.Kernel{SIMD: u.Target.Widths[0], GRFCount: u.Target.GRFCount}
	marker := gen.Inst{Op: gen.Illegal}
	var names []string
	for _, f := range analysis.AddressTaken(u.Module) {
		if f.Defined() && !f.Kernel {
			names = append(names, f.Name)
		}
	}
	if u.Text != nil {
		names = u.Text.AddressTaken
	}
	for i, name := range names {
		shared.Symbols = append(shared.Symbols, program.Symbol{Name: name, Offset: i * marker.Size(), Size: marker.Size()})
	}
	if len(shared.Symbols) == 0 {
		return nil
	}
	code, _, err := gen.Encode(u.Target, slices.Repeat([]gen.Inst{marker}, len(shared.Symbols)))
	if err != nil {
		panic(err)
	}
	shared.Code = code
	return shared
}

// Zebin is the program in the container that Intel's driver loads.
func (u *Unit) Zebin() ([]byte, error) {
	if u.HasShaders() {
		return nil, errors.New("a zebin holds only kernels, and this module has graphics shaders")
	}
	if u.PatchTokens {
		return nil, errors.New("a program with patch tokens cannot be stored in a zebin")
	}
	if fault := u.UnfitForDriver(); fault != nil {
		return nil, fault
	}
	p, fault := u.Program()
	if fault != nil {
		return nil, fault
	}
	return zebin.Write(p), nil
}
