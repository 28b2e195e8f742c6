package finalize_test

import (
	"flag"
	"slices"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/interp"
	"github.com/genplay-dev/genplay/core/internal/parser"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/pipelinetest"
	"github.com/genplay-dev/genplay/core/internal/testkit/randprog"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

var (
	programs  = flag.Int("programs", 60, "how many random programs to try")
	firstSeed = flag.Int("seed", 0, "the seed of the first")
)

// addBallast takes registers for the whole of a kernel, and leaves so many beside those of arrays, which cannot be spilled.
func addBallast(k *visa.Kernel, left int) {
	bytes := (k.Target.GRFCount - left) * k.Target.GRFBytes
	for _, v := range k.Vars {
		if v.Kind == visa.Resident && int(v.Size) > 2*k.Target.GRFBytes {
			bytes -= int(v.Size)
		}
	}
	if bytes <= 0 {
		return
	}
	id := k.NewVar("ballast", gen.UD, bytes)
	k.Vars[id].Kind = visa.Resident
	write := func() *visa.Inst {
		return k.NewInst(visa.Inst{
			Op: gen.Mov, ExecSize: 1, Options: gen.NoMask,
			Dst: visa.Scalar(id, gen.UD, 0), Src: [3]visa.Operand{visa.Imm(gen.UD, 0)},
		})
	}
	first, last := k.Blocks[0], k.Blocks[len(k.Blocks)-1]
	first.Insts = slices.Insert(first.Insts, 0, write())
	last.Insts = slices.Insert(last.Insts, len(last.Insts)-1, write())
}

func TestRandomProgramsAreRightWithFewRegisters(t *testing.T) {
	spilled, repeated := 0, 0
	for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
		gpu := target.All[seed%len(target.All)]
		options := pipeline.Options{Target: gpu, SIMD: gpu.Widths[seed/len(target.All)%len(gpu.Widths)], Check: true}
		options.Flags.OptDisable = seed%23 == 0
		options.Observe = func(stage pipeline.Stage) {
			switch {
			case stage.Name == "conform" && stage.Code.Linkage == nil:
				addBallast(stage.Code, 20+6*options.SIMD/gpu.NativeWidth()+seed%11)
			case stage.Name == "allocate-registers" && stage.Allocation.Spilled:
				spilled++
			}
			if stage.Name == "allocate-registers" && stage.Allocation.Repeats {
				repeated++
			}
		}
		p := randprog.Generate(uint64(seed), randprog.Options{Double: gpu.HasDouble})
		module, fault := parser.Parse(p.Source)
		if fault != nil {
			t.Fatal(fault)
		}
		want, err := interp.Run(module, p.Launch, interp.Options{SIMD: options.SIMD})
		if err == nil {
			_, err = pipelinetest.Gives(p.Source, p.Launch, options, want)
		}
		if err != nil {
			t.Errorf("seed %d, %s, SIMD%d: %v", seed, gpu.Name, options.SIMD, err)
		}
	}
	if 3*min(spilled, repeated) < *programs {
		t.Errorf("of %d programs only %d spill, and %d compute values again", *programs, spilled, repeated)
	}
}
