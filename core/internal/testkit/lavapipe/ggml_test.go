//go:build conformance

package lavapipe_test

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/internal/check"
	"github.com/genplay-dev/genplay/core/internal/checksource"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/corpus"
	"github.com/genplay-dev/genplay/core/internal/testkit/lavapipe"
	"github.com/genplay-dev/genplay/core/internal/testkit/pipelinetest"
	"github.com/genplay-dev/genplay/core/report"
)

var (
	every     = flag.Int("every", 1, "look only at each nth of llama.cpp's shaders")
	perFamily = flag.Int("per-family", 7, "run so many of llama.cpp's shaders of each family")
)

func needGGML(t *testing.T) [][]byte {
	lavapipe.Unstable.Need(t)
	library, err := corpus.GGMLLibrary()
	if err != nil {
		t.Skip(err) // as for the rest of Debian unstable
	}
	return embeddedModules(library)
}

func TestConformanceOfCompilingGGML(t *testing.T) {
	shaders, driver := needGGML(t), needIntelDriver(t)
	compiled, refusals := 0, map[string]int{}
	for i := 0; i < len(shaders); i += *every {
		source, _, ours := translate(shaders[i], core.Options{})
		if ours == nil {
			_, _, ours = pipelinetest.Build(source, pipeline.Options{Target: target.BMG})
		}
		if ours == nil && compiled > 0 {
			compiled++
			continue
		}
		// The driver also gets the first that we compile, to show that it does not refuse everything.
		switch isCompiled, err := driver.compilesForBMG(shaders[i]); {
		case err != nil:
			t.Fatal(err)
		case ours == nil && !isCompiled:
			t.Fatalf("Mesa's driver does not compile shader %d", i)
		case ours == nil:
			compiled++
		case isCompiled || strings.Contains(ours.Error(), "internal compiler error"):
			t.Errorf("shader %d: %v", i, ours)
		default:
			refusals[regexp.MustCompile(`^(line )?[\d:]+ `).ReplaceAllString(ours.Error(), "")]++
		}
	}
	t.Logf("%d of %d compile for bmg and are valid. Mesa's driver does not compile the others either:", compiled, len(shaders))
	for _, reason := range slices.Sorted(maps.Keys(refusals)) {
		t.Logf("%5d %s", refusals[reason], reason)
	}
	if compiled == 0 {
		t.Error("none compiles")
	}
}

// family is shaders that take the same push constants. The library has no names, so it is known by the types of those:
// a letter for each. What they mean is in llama.cpp's ggml/src/ggml-vulkan/vulkan-shaders.
type family struct {
	name, signature string
	isCooperative   bool
	pushed          []uint32
	spec            string
	groups          [3]int
}

func families() []family {
	uints := func(n int) string { return strings.Repeat("u", n) }
	float := math.Float32bits
	// A tensor is four sizes and four strides. Here it has four rows.
	const columns, rows, depth = 64, 4, 256
	tensor := []uint32{columns, rows, 1, 1, 1, columns, columns * rows, columns * rows}
	// A power of two is divided by with the multiplier 1, and its logarithm as the shift.
	logarithm := func(n uint32) uint32 { return uint32(bits.TrailingZeros32(n)) }
	divisors := []uint32{1, 1, 1, logarithm(columns*rows)*0x101 + logarithm(columns)<<16}
	size := []uint32{columns * rows}
	// The start of each row is multiplied. The result is whole tiles of 8 by 8, since lavapipe leaves some
	// partial ones unwritten: the shaders pass those through shared memory, with barriers for one sub-group.
	const inner = 64
	product := []uint32{24, 24, inner, depth, depth, 24, 0, 0, 0, 0, 1, inner, 1, 1, 1, 1}
	return []family{
		{
			name: "unary", signature: uints(18) + "ffff" + uints(8), groups: [3]int{1, 1, 1},
			pushed: slices.Concat(size, tensor, tensor, []uint32{0, float(0.5), float(1.5), float(0.25), float(1)},
				divisors, divisors),
		},
		{
			name: "binary", signature: uints(26) + "ffi", groups: [3]int{1, 1, 1},
			pushed: slices.Concat(size, tensor, tensor, tensor, []uint32{0, float(0.5), float(1.5), 0}),
		},
		{
			name: "dequantize", signature: uints(5), groups: [3]int{1, 1, 1},
			// One that transposes takes the first three as the dimensions, so their product is the last.
			pushed: []uint32{columns, rows, 8, depth, columns * rows * 8},
		},
		{
			name: "softmax", signature: uints(10) + "ffffuuu", groups: [3]int{rows, 1, 1}, spec: "0=32",
			pushed: []uint32{100, 100, 100, rows, 1, 1, 1, 100, 400, 400, float(0.5), 0, float(1), float(1), 1, rows, 0},
		},
		{
			name: "matrix times vector", signature: uints(13), groups: [3]int{3, 1, 1}, spec: "0=32,1=2,2=1",
			pushed: []uint32{2 * depth, 2 * depth, 2 * depth, 6, 0, 0, 6, 0, 0, 1, 1, 1, 1},
		},
		{
			name: "matrix product", signature: uints(16), groups: [3]int{1, 1, 1}, pushed: product,
			spec: "0=32,1=32,2=32,3=32,4=32,5=32,6=2,7=2,8=2,10=32,12=2",
		},
		{
			// lavapipe's matrices are 8 by 8.
			name: "cooperative product", signature: uints(16), isCooperative: true, groups: [3]int{1, 1, 1}, pushed: product,
			spec: "0=32,1=32,2=32,3=32,4=16,5=16,6=2,7=8,8=8,9=8,10=8,12=2",
		},
	}
}

// candidate is a shader that translates.
type candidate struct {
	index  int
	text   string
	layout *report.PipelineLayout
}

func (c candidate) isOf(f family) bool {
	var signature string
	for _, b := range c.layout.Bindings {
		for i := 0; b.Kind == report.PushConstants && i < len(b.Members); i++ {
			signature += b.Members[i].Scalar[:1]
		}
	}
	return signature == f.signature && strings.Contains(c.text, "OpTypeCooperativeMatrix") == f.isCooperative
}

// trial fills each buffer by the type of its first member.
func (c candidate) trial(f family, binary []byte) *trial {
	const bufferBytes = 64 << 10
	random := rand.New(rand.NewPCG(uint64(c.index), 0))
	d := &launch.Draw{Groups: f.groups, PushConstants: launch.Arg{Kind: launch.Buffer, Type: launch.UInt}}
	for _, word := range f.pushed {
		d.PushConstants.Data = launch.UInt.Append(d.PushConstants.Data, uint64(word))
	}
	for _, b := range c.layout.Bindings {
		if b.Kind == report.PushConstants {
			continue
		}
		buffer := launch.Arg{Kind: launch.Buffer, Type: launch.UShort}
		if scalar, isNumber := launch.LookupType(b.Members[0].Scalar); isNumber && len(b.Members) == 1 {
			buffer.Type = scalar
		}
		for i := 0; len(buffer.Data) < bufferBytes; i++ {
			// Wider integers are indices of rows. Quantized blocks have halves among their bits, which stay below 1/4,
			// and bytes that must not be negative.
			number := uint64(i % 4)
			if buffer.Type.Size() <= 2 {
				number = random.Uint64() & 0x337F
			}
			buffer.Data = buffer.Type.Append(buffer.Data, number)
		}
		if floatTypes[buffer.Type] != nil {
			fill(buffer, random)
		}
		d.Bindings = append(d.Bindings, launch.Binding{Set: b.Set, Binding: b.Binding, Buffer: buffer})
	}
	made := &trial{binary: binary, launch: &launch.Launch{Draw: d}, tolerance: 1e-4, scale: 1}
	for pair := range strings.SplitSeq(f.spec, ",") {
		if id, _, _ := strings.Cut(pair, "="); strings.Contains(c.text, "SpecId "+id+"\n") {
			made.spec += pair + ","
		}
	}
	if strings.Contains(c.text, "GroupNonUniform") || f.isCooperative {
		made.simd = lavapipe.SubGroupSize
	}
	return made
}

// written finds what lavapipe has changed: how many elements, and the size of the largest float among them.
func written(d *launch.Draw, want [][]byte) (count int, largest float64) {
	for n, b := range d.Bindings {
		t := b.Buffer.Type
		for i := 0; i < len(want[n])/t.Size() && !bytes.Equal(want[n], b.Buffer.Data); i++ {
			if t.Bits(want[n], i) == t.Bits(b.Buffer.Data, i) {
				continue
			}
			size := math.Abs(floatAt(t, want[n], i))
			if !math.IsNaN(size) && !math.IsInf(size, 0) {
				count, largest = count+1, max(largest, size)
			}
		}
	}
	return count, largest
}

func TestConformanceOfRunningGGML(t *testing.T) {
	shaders := needGGML(t)
	var candidates []candidate
	for i := 0; i < len(shaders); i += *every {
		source, options, err := translate(shaders[i], core.Options{})
		if err != nil {
			continue
		}
		unit, fault := pipeline.Optimize(source, nil, pipeline.Options{Target: target.BMG})
		if fault != nil {
			t.Fatal(fault)
		}
		candidates = append(candidates, candidate{i, options.Original, unit.StageSettings.Layout})
	}
	agreed := 0
	for _, f := range families() {
		members := slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return !c.isOf(f) })
		count := min(*perFamily, len(members))
		for n := range count {
			c := members[n*len(members)/count]
			t.Run(fmt.Sprint(f.name, " ", c.index), func(t *testing.T) {
				runMember(t, f, c, c.trial(f, shaders[c.index]))
				agreed++
			})
		}
	}
	t.Logf("%d give lavapipe's results", agreed)
	if agreed < 30 {
		t.Error("that is fewer than thirty")
	}
}

// skipIfUndefined leaves out a launch that breaks what the shader assumes, so that it races or leaves an array.
// Such a result hangs on the order of threads and on the layout of memory.
func skipIfUndefined(t *testing.T, made *trial) {
	source, _, err := translate(made.binary, core.Options{Spec: made.spec})
	if err != nil {
		t.Fatal(err)
	}
	checked := checksource.Run(checksource.Request{
		Source: source, Options: pipeline.Options{Target: target.DG2, SIMD: made.simd}, Launch: made.launch,
		MaxHistoryBytes: 1 << 30,
	})
	if checked == nil {
		t.Fatal("the checks refuse the launch")
	}
	for _, finding := range checked.Findings {
		if finding.Kind == check.Race || finding.Kind == check.OutOfBounds {
			t.Skip("this launch does not suit it: ", finding.Message)
		}
	}
}

func runMember(t *testing.T, f family, c candidate, made *trial) {
	skipIfUndefined(t, made)
	want, err := made.expected(lavapipe.Unstable)
	if err != nil {
		t.Skip(err)
	}
	count, largest := written(made.launch.Draw, want)
	if count < 4 {
		t.Skip("this launch does not suit it: lavapipe writes next to nothing")
	}
	// The error of a sum goes by its terms, and not by its result. Some shaders keep the sum in a half.
	if strings.Contains(f.name, "matrix") || f.isCooperative {
		made.scale = largest
	}
	if regexp.MustCompile(`= Op(FMul|FAdd|ExtInst|Dot|CooperativeMatrixMulAddKHR) %(v\d)?half|OpTypeCooperativeMatrixKHR %half`).
		MatchString(c.text) {
		made.tolerance = 1e-2
	}
	gpus := []*target.Target{target.TGLLP, target.DG2, target.BMG}
	if f.isCooperative {
		gpus = []*target.Target{target.DG2}
	}
	if err := made.check(want, gpus...); err != nil {
		t.Fatal(err)
	}
}
