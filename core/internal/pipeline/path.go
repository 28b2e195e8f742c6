package pipeline

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// Path says which code a pass is for. The others pass it by.
type Path uint8

// The paths through the compiler.
const (
	AnyPath Path = iota
	// FromIR and FromVISA go by the language of the source.
	FromIR
	FromVISA
	// SIMTOnly is for kernels and shaders that run a work-item in each channel, and GraphicsOnly for the shaders.
	SIMTOnly
	GraphicsOnly
	// ExplicitOnly is for explicit SIMD. WantedExplicit leaves out the kernels that no code is wanted for, and
	// the functions that only they call.
	ExplicitOnly
	WantedExplicit
)

// pathOf is SIMTOnly or ExplicitOnly. It is the one place where the pipeline asks about explicit SIMD.
func pathOf(f *ir.Func) Path {
	if f.ExplicitSIMD() {
		return ExplicitOnly
	}
	return SIMTOnly
}

// has reports whether f has a body, and is on the path.
func (path Path) has(f *ir.Func) bool {
	switch path {
	case SIMTOnly, ExplicitOnly:
		return f.Defined() && pathOf(f) == path
	case WantedExplicit:
		return ExplicitOnly.has(f)
	case GraphicsOnly:
		return f.Defined() && f.IsShader()
	default:
		return f.Defined()
	}
}

// takes reports whether the kernel at hand, or else any of the module, is on a path.
func (w *Work) takes(path Path) bool {
	switch {
	case path == AnyPath:
		return true
	case path == FromIR || path == FromVISA:
		return w.isVISA == (path == FromVISA)
	case w.isVISA:
		return false
	case w.kernel != nil:
		return path.has(w.kernel.Func)
	}
	return slices.ContainsFunc(w.Module.Funcs, path.has)
}

// functionsOn lists what a row on a path is applied to. The passes themselves never ask which path that is.
func (u *Unit) functionsOn(path Path) []*ir.Func {
	var candidates []*ir.Func
	switch path {
	case WantedExplicit:
		candidates = u.reachedFrom(func(f *ir.Func) bool { return path.has(f) && u.compiles(f) })
	case GraphicsOnly:
		candidates = u.shadersWantedLast()
	default:
		candidates = slices.Clone(u.Module.Funcs)
	}
	return slices.DeleteFunc(candidates, func(f *ir.Func) bool { return !path.has(f) })
}

// reachedFrom lists some kernels and the functions that they may call, callees first.
func (u *Unit) reachedFrom(wanted func(kernel *ir.Func) bool) []*ir.Func {
	roots := slices.DeleteFunc(u.Module.Kernels(), func(f *ir.Func) bool { return !wanted(f) })
	if len(roots) == 0 {
		return nil
	}
	graph := analysis.Calls(u.Module)
	reached := graph.Reachable(roots...)
	if slices.ContainsFunc(reached, callsIndirectly) {
		return graph.Reachable(append(roots, analysis.AddressTaken(u.Module)...)...)
	}
	return reached
}

func callsIndirectly(f *ir.Func) bool {
	for v := range f.Instructions {
		if v.Op == ir.OpCall && v.Callee() == nil && v.Args[0].Op != ir.OpInlineAsm {
			return true
		}
	}
	return false
}

// ChannelKernels lists the kernels and shaders that code is wanted for, and that run a work-item in each channel.
func (u *Unit) ChannelKernels() []*ir.Func {
	return slices.DeleteFunc(u.functionsOn(SIMTOnly), func(f *ir.Func) bool { return !u.compiles(f) })
}
