package lavapipe_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/internal/interp"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/lavapipe"
	"github.com/genplay-dev/genplay/core/internal/testkit/pipelinetest"
	"github.com/genplay-dev/genplay/core/spirv"
)

// translate makes IR of a binary, and completes the options for it.
func translate(binary []byte, options core.Options) (string, core.Options, error) {
	var err error
	options.Original, err = spirv.Disassemble(binary)
	if err != nil {
		return "", options, err
	}
	made := spirv.Translate(options)
	if made.Fault != nil {
		return "", options, fmt.Errorf("line %d: %s", made.Fault.Line, made.Fault.Message)
	}
	return made.IR, options, nil
}

func compile(source string, options core.Options) (*core.Report, error) {
	result, err := core.Compile(source, options)
	if err != nil {
		return nil, err
	}
	if result.Failed() {
		return nil, fmt.Errorf("%+v", result.Diagnostics)
	}
	return result.Report(), nil
}

// trial is a compute shader and a draw for it.
type trial struct {
	binary []byte
	launch *launch.Launch
	// spec has whole numbers, or bits after a "!".
	spec string
	// simd is 0 unless the results depend on the size of a sub-group.
	simd int
	// Floats must be within the tolerance: times the scale up to that, and relatively beyond.
	tolerance, scale float64
}

// unit is the shader as the interpreter takes it.
func (c *trial) unit() (*pipeline.Unit, error) {
	source, _, err := translate(c.binary, core.Options{Spec: c.spec})
	if err != nil {
		return nil, err
	}
	unit, fault := pipeline.Optimize(source, pipeline.SourcePasses(), pipeline.Options{Target: target.TGLLP, Check: true})
	if fault != nil {
		return nil, fault
	}
	return unit, nil
}

func (c *trial) expected(release lavapipe.Release) ([][]byte, error) {
	unit, err := c.unit()
	if err != nil {
		return nil, err
	}
	shader := lavapipe.Shader{Binary: c.binary, Entry: unit.KernelNames[0], Constants: map[uint32]uint32{}}
	for pair := range strings.FieldsFuncSeq(c.spec, func(r rune) bool { return r == ',' }) {
		idText, text, _ := strings.Cut(pair, "=")
		id, badID := strconv.ParseUint(idText, 10, 32)
		bits, badBits := strconv.ParseUint(strings.TrimPrefix(text, "!"), 0, 32)
		if err := errors.Join(badID, badBits); err != nil {
			return nil, err
		}
		shader.Constants[uint32(id)] = uint32(bits)
	}
	return release.Compute(shader, unit.StageSettings.Layout, c.launch.Draw)
}

// check runs the interpreter, and the simulator for each GPU that has the width.
func (c *trial) check(want [][]byte, gpus ...*target.Target) error {
	unit, err := c.unit()
	if err != nil {
		return err
	}
	drawn, err := interp.Draw(unit.Module, unit.StageSettings, c.launch, interp.Options{SIMD: c.simd})
	if err == nil {
		err = c.compare(drawn.Bindings, want)
	}
	if err != nil {
		return fmt.Errorf("the interpreter: %w", err)
	}
	for _, gpu := range gpus {
		if c.simd != 0 && !slices.Contains(gpu.Widths, c.simd) {
			continue
		}
		outcome, err := c.simulate(gpu, sim.Options{})
		if err == nil {
			err = c.compare(outcome.Bindings, want)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", gpu.Name, err)
		}
	}
	return nil
}

func (c *trial) simulate(gpu *target.Target, options sim.Options) (*sim.DrawOutcome, error) {
	source, _, err := translate(c.binary, core.Options{Spec: c.spec})
	if err != nil {
		return nil, err
	}
	_, p, err := pipelinetest.Build(source, pipeline.Options{Target: gpu, SIMD: c.simd})
	if err != nil {
		return nil, err
	}
	return sim.RunDraw(p, c.launch, options)
}

var floatTypes = map[launch.Type]*ir.Type{launch.Half: ir.Half, launch.Float: ir.Float, launch.Double: ir.Double}

// floatAt is 0 for an integer.
func floatAt(t launch.Type, data []byte, i int) float64 {
	if floatTypes[t] == nil {
		return 0
	}
	return ir.FloatFromBits(floatTypes[t], t.Bits(data, i))
}

// fill gives a buffer floats from -2 to 2, or integers of any bits.
func fill(buffer launch.Arg, random *rand.Rand) {
	var data []byte
	for len(data) < len(buffer.Data) {
		bits := random.Uint64()
		if t := floatTypes[buffer.Type]; t != nil {
			bits = ir.FloatBits(t, 4*random.Float64()-2)
		}
		data = buffer.Type.Append(data, bits)
	}
	copy(buffer.Data, data)
}

// compare leaves out the buffers that hold addresses, which each driver chooses.
func (c *trial) compare(got []*launch.Contents, want [][]byte) error {
	for n, contents := range got {
		t := contents.Type
		for i := 0; i < len(want[n])/t.Size() && c.launch.Draw.Bindings[n].Addresses == nil; i++ {
			a, b := t.Bits(contents.Data, i), t.Bits(want[n], i)
			if a == b {
				continue
			}
			if floatTypes[t] == nil {
				return fmt.Errorf("element %d of bindings[%d] is %#x, and lavapipe has %#x", i, n, a, b)
			}
			x, y := floatAt(t, contents.Data, i), floatAt(t, want[n], i)
			tolerance := c.tolerance
			if t == launch.Half {
				tolerance = max(tolerance, 0x1p-10) // two floats that are as close may round to neighbouring halves
			}
			isClose := !math.IsInf(y, 0) && math.Abs(x-y) <= tolerance*max(math.Abs(y), c.scale)
			if areNaNs := math.IsNaN(x) && math.IsNaN(y); !isClose && !areNaNs {
				return fmt.Errorf("element %d of bindings[%d] is %v, and lavapipe has %v", i, n, x, y)
			}
		}
	}
	return nil
}
