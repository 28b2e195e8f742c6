package metadata_test

import (
	"encoding/binary"
	"math"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// compileWith compiles a kernel that replaces x, the first of three floats, by the result of body.
func compileWith(t *testing.T, gpu *target.Target, field, body string) *pipeline.Unit {
	t.Helper()
	u, err := pipeline.Compile(`define spir_kernel void @k(ptr addrspace(1) %p) {
  %v = load <3 x float>, ptr addrspace(1) %p, align 4
  %x = extractelement <3 x float> %v, i32 0
  %y = extractelement <3 x float> %v, i32 1
  %z = extractelement <3 x float> %v, i32 2
  `+body+`
  store float %r, ptr addrspace(1) %p
  ret void
}
!IGCMetadata = !{!0}
!0 = !{!"ModuleMD", !{!"compOpt", !{`+field+`}}}`, pipeline.Options{Target: gpu, Check: true})
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func simulate(t *testing.T, u *pipeline.Unit, inputs [3]float32) float32 {
	t.Helper()
	p, fault := u.Program()
	if fault != nil {
		t.Fatal(fault)
	}
	float, _ := launch.LookupType("float")
	data, _ := binary.Append(nil, binary.LittleEndian, inputs)
	args := []launch.Arg{{Kind: launch.Buffer, Type: float, Data: data}}
	outcome, err := sim.Run(p, &launch.Launch{Kernel: "k", Global: []int{1}, Args: args}, sim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return math.Float32frombits(binary.LittleEndian.Uint32(outcome.Args[0].Data))
}

const nothing = `!"OptDisable", i1 false`

func TestOptionsChangeResults(t *testing.T) {
	const (
		product = "%r = fmul float %x, %y"
		sum     = "%r = fadd float %x, %y"
		both    = "%m = fmul float %x, %y\n%r = fadd float %m, %z"
		whole   = "%n = fptosi float %x to i32\n%r = sitofp i32 %n to float"
	)
	for _, c := range []struct {
		field, body   string
		inputs        [3]float32
		without, with float32
	}{
		{`!"DenormsAreZero", i1 true`, product, [3]float32{0x1p-126, 0.5}, 0x1p-127, 0},
		{`!"FloatDenormMode32", !"FLOAT_DENORM_FLUSH_TO_ZERO"`, product, [3]float32{0x1p-126, 0.5}, 0x1p-127, 0},
		{`!"FloatRoundingMode", i32 1`, sum, [3]float32{1, 0x1p-30}, 1, 1 + 0x1p-23},
		{`!"FloatRoundingMode", i32 2`, sum, [3]float32{-1, -0x1p-30}, -1, -1 - 0x1p-23},
		{`!"FloatRoundingMode", i32 3`, sum, [3]float32{1, -0x1p-30}, 1, 1 - 0x1p-24},
		{`!"FloatRoundingMode", i32 1`, "%r = fadd float 1.0, 0x3E10000000000000", [3]float32{}, 1, 1 + 0x1p-23},
		{`!"FloatRoundingMode", i32 1`, "%r = sitofp i32 16777217 to float", [3]float32{}, 1 << 24, 1<<24 + 2},
		{`!"FloatCvtIntRoundingMode", i32 0`, whole, [3]float32{3.5}, 3, 4},
		{`!"MadEnable", i1 true`, both, [3]float32{1 + 0x1p-13, 1 - 0x1p-13, -1}, 0, -0x1p-26},
		{`!"FastRelaxedMath", i1 true`, both, [3]float32{1 + 0x1p-13, 1 - 0x1p-13, -1}, 0, -0x1p-26},
	} {
		for _, gpu := range target.All {
			without := simulate(t, compileWith(t, gpu, nothing, c.body), c.inputs)
			with := simulate(t, compileWith(t, gpu, c.field, c.body), c.inputs)
			if without != c.without || with != c.with {
				t.Errorf("%s on %s turns %x into %x, want %x into %x", c.field, gpu.Name, without, with, c.without, c.with)
			}
		}
	}
}

func TestOptDisableLeavesVariablesInMemory(t *testing.T) {
	const body = "%slot = alloca float\nstore float %y, ptr %slot\n%r = load float, ptr %slot"
	for field, inMemory := range map[string]bool{nothing: false, `!"OptDisable", i1 true`: true} {
		u := compileWith(t, target.Default, field, body)
		if got := simulate(t, u, [3]float32{1, 2}); got != 2 || strings.Contains(u.PrintIR(), "gen.private") != inMemory {
			t.Errorf("with %s, got %v from\n%s", field, got, u.PrintIR())
		}
	}
}
