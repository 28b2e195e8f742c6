package pipeline

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/metadata"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/option"
)

// Request is options as users spell them.
type Request option.Set

// Options checks the request and resolves its names.
func (r Request) Options() (Options, error) {
	t, err := target.Find(cmp.Or(r.Target, target.Default.Name))
	switch {
	case err != nil:
		return Options{}, err
	case r.SIMD != 0 && !slices.Contains(t.Widths, r.SIMD):
		return Options{}, fmt.Errorf("%s has no SIMD%d: its widths are %s", t.Name, r.SIMD, diag.List(t.Widths))
	case r.SubGroupSize != 0 && !slices.Contains(t.Widths, r.SubGroupSize):
		return Options{}, fmt.Errorf("%s has no sub-groups of %d: its widths are %s", t.Name, r.SubGroupSize, diag.List(t.Widths))
	case r.WorkGroupSize != [3]int{} && slices.Min(r.WorkGroupSize[:]) < 1:
		return Options{}, fmt.Errorf("the work-group size %v must be at least 1 in each dimension", r.WorkGroupSize)
	case !diag.FitsGroup(r.WorkGroupSize):
		return Options{}, fmt.Errorf("a work-group holds at most %d work-items, not %v", diag.MaxGroupSize, r.WorkGroupSize)
	}
	if _, err := option.ParseBuild(r.CLOptions); err != nil {
		return Options{}, err
	}
	_, err = option.Named("BinaryFormat").Index(r.BinaryFormat)
	if err != nil {
		return Options{}, err
	}
	// The choices of these two are in the order of the constants of Calls and ir.Rounding.
	// The stage is for the front end of GLSL, but every wrong option is refused in one place.
	if _, err := option.Named("ShaderStage").Index(r.ShaderStage); err != nil {
		return Options{}, err
	}
	calls, err := option.Named("Calls").Index(r.Calls)
	if err != nil {
		return Options{}, err
	}
	rounding, err := option.Named("Rounding").Index(r.Rounding)
	flags := metadata.Options{
		FlushFloat: r.FlushDenormals, FlushDouble: r.FlushDenormals, Rounding: ir.Rounding(rounding),
		CorrectlyRoundedDivSqrt: r.CorrectlyRoundedDivSqrt,
		OptDisable:              r.NoOptimize, LargeBuffers: r.LargeBuffers,
		LargeGRF: r.LargeGRF, TakeGlobalAddress: r.TakeGlobalAddress,
		GroupSize: r.WorkGroupSize, SubGroupSize: r.SubGroupSize, Build: r.CLOptions,
	}
	if r.Mad {
		flags.FloatFlags = ir.AllowContract
	}
	if r.FastMath {
		flags.FloatFlags = ir.FastMath
	}
	return Options{
		Target: t, SIMD: r.SIMD, Kernel: r.Kernel, PatchTokens: r.BinaryFormat == "patchtokens", Calls: Calls(calls),
		Flags: flags, Original: r.Original,
	}, err
}
