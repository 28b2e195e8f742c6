package pipeline

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/lean"
	"github.com/genplay-dev/genplay/core/internal/lower/stage"
)

var readStages = &Pass{
	Name: "read-stages", Doc: "Checks the use of the graphics dialect, and reads each shader's settings.",
	Do: rewritesCode(func(w *Work) { w.readStages() }),
}

// shadersWantedLast lets the wanted shaders have the last word, since a module has only one pushInfo and one psInfo.
func (u *Unit) shadersWantedLast() []*ir.Func {
	var others, wanted []*ir.Func
	for _, f := range u.Module.Kernels() {
		switch {
		case u.stages[f] == nil:
		case u.compiles(f):
			wanted = append(wanted, f)
		default:
			others = append(others, f)
		}
	}
	return append(others, wanted...)
}

// readStages checks the use of the graphics dialect, and reads what passes would change.
func (u *Unit) readStages() {
	m := u.Module
	graphics.Check(m)
	if !graphics.IsIn(m) {
		return
	}
	if lean.Build {
		lean.HandOver()
		return
	}
	u.StageSettings = graphics.Read(m, u.Metadata())
	calls := analysis.Calls(m)
	u.stages = map[*ir.Func]*stage.Shader{}
	for _, f := range m.Kernels() {
		if !f.IsShader() {
			diag.Fail(f.Pos, "%s is a kernel, and cannot share a module with graphics shaders", f.Name)
		}
		u.stages[f] = stage.New(f, calls.Reachable(f), u.Target, u.Metadata(), u.StageSettings)
	}
	// A shader's payload has no room for the bases of buffers, and its helper functions need its inputs.
	u.PatchTokens, u.Calls = false, AutoCalls
	dropUnreadSettings(m)
}

// dropUnreadSettings removes the variables that only stated a setting, so that they take no memory.
func dropUnreadSettings(m *ir.Module) {
	named := map[*ir.Value]bool{}
	for _, f := range m.Funcs {
		for v := range f.Instructions {
			noteGlobals(named, v)
		}
	}
	for _, g := range m.Globals {
		if g.Init != nil {
			noteGlobals(named, g.Init)
		}
	}
	m.Globals = slices.DeleteFunc(m.Globals, func(g *ir.Global) bool {
		return graphics.IsSetting(g) && !named[g.Address]
	})
}

// HasShaders reports whether the module's entry points are graphics shaders.
func (u *Unit) HasShaders() bool { return u.stages != nil }

func noteGlobals(named map[*ir.Value]bool, v *ir.Value) {
	if v.Op == ir.OpGlobal {
		named[v] = true
	}
	for _, arg := range v.Args {
		if arg.IsConstant() {
			noteGlobals(named, arg)
		}
	}
}

// appendPayload writes comments that say what a graphics shader finds in its registers, a few to a line.
func (k *Kernel) appendPayload(b []byte) []byte {
	if k.Stage == nil {
		return b
	}
	const width = 72
	start := len(b)
	b = append(b, "// "+string(k.Stage.Kind)+" shader"...)
	for i, a := range k.Stage.UsedArguments() {
		if i == 0 || len(b)-start > width {
			start = len(b)
			b = append(b, "\n//"...)
		}
		b = append(b, "  "+k.Stage.Register(a)+"="+a.Name...)
	}
	return append(b, '\n')
}
