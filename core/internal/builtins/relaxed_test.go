package builtins_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/metadata"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// A relaxedBound is the error that OpenCL's table for unsafe math optimizations allows at x, where the result is want.
type relaxedBound func(x, want float64) float64

func ulps(n float64) relaxedBound {
	return func(_, want float64) float64 { return n * single.ulp(want) }
}

func ofExponential(x, want float64) float64 {
	return (3 + math.Floor(math.Abs(2*x))) * single.ulp(want)
}
func ofSine(_, _ float64) float64 { return 0x1p-11 }

func ofLogarithm(x, want float64) float64 {
	if x >= 0.5 && x <= 2 {
		return 0x1p-21
	}
	return 3 * single.ulp(want)
}

func TestFastMathKeepsWithinTheRelaxedBounds(t *testing.T) {
	const huge = 1e38
	loose := ulps(8192)
	power := func(y float64) func(float64) float64 { return func(x float64) float64 { return math.Pow(x, y) } }
	cases := []struct {
		expression string
		low, high  float64
		want       func(float64) float64
		bound      relaxedBound
	}{
		{"exp(x)", -87, 88, math.Exp, ofExponential}, {"exp2(x)", -126, 127, math.Exp2, ofExponential},
		{"exp10(x)", -37, 38, func(x float64) float64 { return math.Pow(10, x) }, loose},
		{"expm1(x)", -100, 88, math.Expm1, loose}, {"log1p(x)", -0.999, huge, math.Log1p, loose},
		{"log(x)", 1e-38, huge, math.Log, ofLogarithm}, {"log2(x)", 1e-38, huge, math.Log2, ofLogarithm},
		{"log10(x)", 1e-38, huge, math.Log10, ofLogarithm},
		{"sin(x)", -math.Pi, math.Pi, math.Sin, ofSine}, {"cos(x)", -math.Pi, math.Pi, math.Cos, ofSine},
		{"sincos(x, &w)", -math.Pi, math.Pi, math.Sin, ofSine}, {"(sincos(x, &w), w)", -math.Pi, math.Pi, math.Cos, ofSine},
		{"sinpi(x)", -1, 1, func(x float64) float64 { return math.Sin(math.Pi * x) }, ofSine},
		{"cospi(x)", -1, 1, func(x float64) float64 { return math.Cos(math.Pi * x) }, ofSine},
		{"tan(x)", -1, 1, math.Tan, func(_, _ float64) float64 { return 0x1p-9 }},
		{"tanh(x)", -huge, huge, math.Tanh, loose}, {"atanh(x)", -0.9999, 0.9999, math.Atanh, loose},
		{"sinh(x)", -88, 88, math.Sinh, loose}, {"cosh(x)", -88, 88, math.Cosh, loose},
		{"cbrt(x)", -huge, huge, math.Cbrt, loose}, {"rootn(x, 3)", -huge, huge, math.Cbrt, loose},
		{"pow(x, 2.4f)", 0, 1e15, power(float64(float32(2.4))), loose}, {"powr(x, 0.25f)", 0, huge, power(0.25), loose},
		{"pow(x, 3.0f)", -1e12, 1e12, power(3), loose}, {"pow(x, 4.0f)", -1e9, 1e9, power(4), loose},
		{"pown(x, 5)", -1e7, 1e7, power(5), loose}, {"pown(x, -2)", 1e-9, 1e9, power(-2), loose},
		{"pow(x, 2.0f)", -1e9, 1e9, power(2), ulps(0.5)}, {"pow(x, 0.0f)", -huge, huge, power(0), ulps(0)},
		{"pow(1.5f, x)", -200, 200, func(x float64) float64 { return math.Pow(1.5, x) }, loose},
		{"3 / x", 0x1p-62, 0x1p62, func(x float64) float64 { return 3 / x }, ulps(2.5)},
	}
	var probes []probe
	for _, c := range cases {
		probes = append(probes, probe{launch.Float, c.expression, []launch.Type{launch.Float}})
	}
	evaluate := setup{target.BMG, metadata.Options{FloatFlags: ir.FastMath}}.prepare(t, probes)
	for i, c := range cases {
		rows := rowsBetween(c.low, c.high)
		for j, bits := range evaluate(t, i, rows) {
			x, got := single.Float(rows[j][0]), single.Float(bits)
			want := c.want(x)
			if isWithin := math.Abs(got-want) <= c.bound(x, want); !isWithin {
				t.Errorf("%s at %g is %g, want %g", c.expression, x, got, want)
				break
			}
		}
	}
}

// rowsBetween has the ends of a range, zero, and numbers of every magnitude in it.
func rowsBetween(low, high float64) (rows []row) {
	r := rand.New(rand.NewPCG(1, 2))
	candidates := []float64{low, high, 0, 1, 0x1p-7, -0x1p-7}
	for range 1000 {
		small := math.Ldexp(2*r.Float64()-1, -r.IntN(12))
		candidates = append(candidates, single.Float(single.random(r)), small, low+(high-low)*r.Float64())
	}
	for _, x := range candidates {
		if x >= low && x <= high {
			rows = append(rows, row{single.FloatBits(x)})
		}
	}
	return rows
}

func TestOnlyACallWithAfnIsApproximated(t *testing.T) {
	terms := func(call string) int {
		u, fault := pipeline.Compile(`define spir_kernel void @k(ptr addrspace(1) %p) {
			%x = load float, ptr addrspace(1) %p
			%y = call `+call+`(float %x)
			store float %y, ptr addrspace(1) %p
			ret void
		}
		declare float @_Z3logf(float)
		declare float @llvm.log.f32(float)`, pipeline.Options{Target: target.TGLLP})
		if fault != nil {
			t.Fatal(fault)
		}
		return strings.Count(u.Assembly(), " mad ")
	}
	for _, callee := range []string{"float @_Z3logf", "float @llvm.log.f32"} {
		if exact, relaxed := terms("nnan ninf nsz arcp "+callee), terms("afn "+callee); exact == 0 || relaxed != 0 {
			t.Errorf("%s has a polynomial of %d terms without afn, and of %d with it", callee, exact, relaxed)
		}
	}
}
