package pipeline_test

import (
	"errors"
	"flag"
	"fmt"
	"runtime"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/interp"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/parser"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/pipelinetest"
	"github.com/genplay-dev/genplay/core/internal/testkit/randprog"
)

var (
	programs      = flag.Int("programs", 300, "how many random programs to try")
	onlyTiles     = flag.Bool("tiles", false, "give every program loops over private arrays")
	onlySubGroups = flag.Bool("sub-groups", false, "give every program shuffles and block reads")
	firstSeed     = flag.Int("seed", 0, "the seed of the first")
)

// Each seed gets one target and one width, so that a long run spreads over all of them.
func optionsFor(seed int) pipeline.Options {
	t := target.All[seed%len(target.All)]
	options := pipeline.Options{Target: t, SIMD: t.Widths[seed/len(target.All)%len(t.Widths)], Check: true}
	options.Flags.LargeBuffers = seed%7 == 0
	options.Flags.LargeGRF = seed%5 == 0
	options.Flags.OptDisable = seed%23 == 0
	pipelinetest.VaryFloatMode(&options, seed)
	return options
}

func TestRandomProgramsAgreeBetweenInterpreterAndSimulator(t *testing.T) {
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		t.Run(fmt.Sprint(worker), func(t *testing.T) {
			t.Parallel()
			for seed := *firstSeed + worker; seed < *firstSeed+*programs; seed += workers {
				trySeed(t, seed)
			}
		})
	}
}

func trySeed(t *testing.T, seed int) {
	t.Helper()
	options := optionsFor(seed)
	generate := func(statements int) randprog.Program {
		return randprog.Generate(uint64(seed), randprog.Options{
			Double: options.Target.HasDouble, Divide: options.Flags.CorrectlyRoundedDivSqrt, Statements: statements,
			Tiles: seed%11 < 4 || *onlyTiles, SubGroups: seed%11 > 8 && !*onlyTiles || *onlySubGroups,
		})
	}
	p := generate(0)
	err := agree(p.Source, p.Launch, options)
	if err == nil {
		return
	}
	for statements := 1; statements < p.Statements; statements *= 2 {
		short := generate(statements)
		if shortErr := agree(short.Source, short.Launch, options); shortErr != nil {
			p, err = short, shortErr
			break
		}
	}
	t.Errorf("seed %d, %s, SIMD%d: %v%s", seed, options.Target.Name, options.SIMD, err, blame(p.Source, p.Launch, options))
	pipelinetest.KeepFailure(t, seed, p.Source)
}

func interpret(source string, l *launch.Launch, options pipeline.Options) (*launch.Result, error) {
	m, fault := parser.Parse(source)
	if fault == nil {
		fault = ir.Verify(m)
	}
	if fault != nil {
		return nil, fault
	}
	for _, f := range m.Funcs {
		f.FloatMode = options.Flags.FloatMode()
	}
	return interp.Run(m, l, interp.Options{SIMD: options.SIMD})
}

// agree compiles a kernel with every check on, and compares its run with the interpreter's of the source.
func agree(source string, l *launch.Launch, options pipeline.Options) error {
	want, err := interpret(source, l, options)
	if err != nil {
		return fmt.Errorf("interpreting the source: %w", err)
	}
	_, err = pipelinetest.Gives(source, l, options, want)
	return err
}

// blame names the first pass after which the printed IR no longer gives the source's results.
func blame(source string, l *launch.Launch, options pipeline.Options) (verdict string) {
	want, err := interpret(source, l, options)
	if err != nil {
		return ""
	}
	number := 0
	options.Observe = func(stage pipeline.Stage) {
		number++
		if stage.Kernel != "" || verdict != "" {
			return
		}
		got, err := interpret(stage.Text(), l, options)
		if err == nil {
			err = pipelinetest.Difference(want, got)
		}
		if err != nil {
			verdict = fmt.Sprintf("; first wrong after stage %d, %s: %v", number, stage.Name, err)
		}
	}
	_, _ = pipeline.Compile(source, options)
	return verdict
}

func TestAWrongPassIsNamed(t *testing.T) {
	const source = `define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %sum = add i32 %x, 1
  store i32 %sum, ptr addrspace(1) %out
  ret void
}`
	l, err := launch.Parse([]byte(`{"global": [1], "args": [{"type": "int", "count": 1}, {"type": "int", "value": 5}]}`))
	if err != nil {
		t.Fatal(err)
	}
	saved := pipeline.Table().IR
	defer func() { pipeline.Table().IR = saved }()
	wrong := &pipeline.Pass{Name: "wrong", Do: pipeline.EachFunc(func(f *ir.Func) bool {
		f.Entry().Instrs[0].Op = ir.OpSub
		return true
	})}
	pipeline.Table().IR = append([]*pipeline.Pass{wrong}, saved...)

	options := pipeline.Options{Target: target.Default}
	if err := agree(source, l, options); err == nil || errors.As(err, new(*sim.Fault)) {
		t.Errorf("got %v, want a difference", err)
	}
	const want = "; first wrong after stage 2, wrong: byte 0 of 4 in argument 0 is 0x4, want 0x6"
	if got := blame(source, l, options); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
